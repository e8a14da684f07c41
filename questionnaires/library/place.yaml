component: SC
definition: Where the participant is while they listen.
literature: [kaminskas_2012]
validated: false
items:
  place:
    text:
      en: Where are you right now?
      de: Wo sind Sie gerade?
    options:
      home: {en: At home, de: Zu Hause}
      work:
        en: At work, school or university
        de: Bei der Arbeit, in der Schule oder Hochschule
      vehicle: {en: In a vehicle, de: In einem Fahrzeug}
      indoors: {en: Somewhere else indoors, de: Anderswo drinnen}
      outdoors: {en: Somewhere else outdoors, de: Anderswo draußen}
