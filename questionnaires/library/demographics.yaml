component: PC
definition: Who the participant is.
literature: [knijnenburg_2012, schedl_2018]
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
