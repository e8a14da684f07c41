component: EXP
definition: How useful the listener finds the service for getting to music (experience of the system).
literature: [knijnenburg_2012]
validated: false
scale: agreement5
items:
  system_effectiveness_1:
    text:
      en: This service would help me find music I enjoy.
      de: Dieser Dienst würde mir helfen, Musik zu finden, die mir gefällt.
  system_effectiveness_2:
    text:
      en: This service would shorten my search for music.
      de: Dieser Dienst würde meine Suche nach Musik verkürzen.
  system_effectiveness_3:
    text:
      en: I would find good music just as well on my own.
      de: Gute Musik würde ich allein genauso gut finden.
    reverse: true
  system_effectiveness_4:
    text:
      en: This service would add something to my everyday listening.
      de: Dieser Dienst würde mein tägliches Musikhören bereichern.
  system_effectiveness_5:
    text:
      en: For my listening, this service would be a waste of time.
      de: Für mein Musikhören wäre dieser Dienst Zeitverschwendung.
    reverse: true
