component: OSA
definition: Whether the listener noticed how long the playlist was.
literature: [knijnenburg_2012, bollen_2010]
validated: false
items:
  check_length:
    type: number
    text:
      en: How many tracks did the playlist have?
      de: Wie viele Titel hatte die Playlist?
    min: 0
    max: 1000
    setting: recommender.length
