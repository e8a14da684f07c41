component: SSA
definition: How well the recommended tracks seem to suit the listener.
literature: [knijnenburg_2012, pu_2011]
scale: agreement5
items:
  perceived_quality_1:
    text:
      en: The tracks suited my taste.
      de: Die Titel entsprachen meinem Geschmack.
  perceived_quality_2:
    text:
      en: The tracks were well chosen for me.
      de: Die Titel waren gut für mich ausgewählt.
  perceived_quality_3:
    text:
      en: Many of the tracks were wrong for me.
      de: Viele der Titel waren für mich die falsche Wahl.
    reverse: true
  perceived_quality_4:
    text:
      en: I would have picked music like this myself.
      de: Solche Musik hätte ich auch selbst ausgesucht.
