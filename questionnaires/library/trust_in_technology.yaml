component: PC
definition: How far the participant relies on technology in general.
literature: [knijnenburg_2012, mcknight_2011]
validated: false
scale: agreement5
items:
  trust_in_technology_1:
    text:
      en: I count on apps to do their job.
      de: Ich verlasse mich darauf, dass Apps ihre Aufgabe erfüllen.
  trust_in_technology_2:
    text:
      en: I am comfortable letting software make small decisions for me.
      de: Ich überlasse kleine Entscheidungen gern einer Software.
  trust_in_technology_3:
    text:
      en: I am wary of what computers suggest.
      de: Bei Vorschlägen von Computern bin ich misstrauisch.
    reverse: true
  trust_in_technology_4:
    text:
      en: I expect new devices to let me down.
      de: Ich rechne damit, dass neue Geräte mich im Stich lassen.
    reverse: true
