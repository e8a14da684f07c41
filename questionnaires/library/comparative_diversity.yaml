component: SSA
definition: Which of two playlists seems more varied. Higher means playlist B.
literature: [ekstrand_2014]
validated: false
scale: comparison5
items:
  comparative_diversity_1:
    text:
      en: Which playlist covers more kinds of music?
      de: Welche Playlist deckt mehr Arten von Musik ab?
  comparative_diversity_2:
    text:
      en: In which playlist do the tracks sound more alike?
      de: In welcher Playlist klingen die Titel ähnlicher?
    reverse: true
  comparative_diversity_3:
    text:
      en: In which playlist does the mood change more often?
      de: In welcher Playlist wechselt die Stimmung öfter?
  comparative_diversity_4:
    text:
      en: Which playlist keeps closer to a single style?
      de: Welche Playlist bleibt enger bei einem einzigen Stil?
    reverse: true
