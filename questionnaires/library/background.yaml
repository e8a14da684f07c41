component: PC
definition: The participant's language and surroundings, in addition to the demographics.
literature: [schedl_2018]
items:
  first_language:
    type: list
    text:
      en: Which language did you speak most as a child?
      de: Welche Sprache haben Sie als Kind am meisten gesprochen?
    options: languages
    other: true
    prefer_not_to_say: true
  residence:
    text:
      en: Which best describes where you live?
      de: Was beschreibt Ihren Wohnort am besten?
    options:
      city: {en: A large city or its suburbs, de: Eine Großstadt oder ihre Vororte}
      town: {en: A town, de: Eine Klein- oder Mittelstadt}
      countryside: {en: A village or the countryside, de: Ein Dorf oder eine ländliche Gegend}
    prefer_not_to_say: true
