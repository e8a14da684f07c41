component: SSA
definition: How well the recommended tracks seem to suit the listener.
literature: [knijnenburg_2012, pu_2011]
validated: false
scale: agreement5
items:
  perceived_quality_1:
    text:
      en: The tracks suited my taste.
      de: Die Titel entsprachen meinem Geschmack.
  perceived_quality_2:
    text:
      en: The selection showed a good feel for what I like.
      de: Die Auswahl zeigte ein gutes Gespür dafür, was ich mag.
  perceived_quality_3:
    text:
      en: Many of the tracks were wrong for me.
      de: Viele der Titel waren für mich die falsche Wahl.
    reverse: true
  perceived_quality_4:
    text:
      en: Most of the tracks appealed to me.
      de: Die meisten Titel haben mich angesprochen.
