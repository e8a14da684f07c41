component: PC
definition: Who the participant is.
literature: [knijnenburg_2012, schedl_2018]
validated: false
items:
  age:
    type: number
    text:
      en: How old are you?
      de: Wie alt sind Sie?
    hint: {en: In years, de: In Jahren}
    min: 10
    max: 110
  gender:
    text:
      en: What is your gender?
      de: Welches Geschlecht haben Sie?
    options:
      woman: {en: Woman, de: Weiblich}
      man: {en: Man, de: Männlich}
      diverse: {en: Non-binary or another gender, de: Nichtbinär oder ein anderes Geschlecht}
    prefer_not_to_say: true
  country:
    type: list
    text:
      en: In which country do you live?
      de: In welchem Land leben Sie?
    options: countries
    required: false
  first_language:
    type: list
    text:
      en: Which language did you speak most as a child?
      de: Welche Sprache haben Sie als Kind am meisten gesprochen?
    options: languages
    other: true
    required: false
  residence:
    text:
      en: Which best describes where you live?
      de: Was beschreibt Ihren Wohnort am besten?
    options:
      city: {en: A large city or its suburbs, de: Eine Großstadt oder ihre Vororte}
      town: {en: A town, de: Eine Klein- oder Mittelstadt}
      countryside: {en: A village or the countryside, de: Ein Dorf oder eine ländliche Gegend}
    required: false
    prefer_not_to_say: true
