component: SSA
definition: How well the tracks of a playlist seem to belong together and follow one another.
literature: [bonnin_2015]
validated: false
scale: agreement5
items:
  perceived_coherence_1:
    text:
      en: The tracks belonged together.
      de: Die Titel gehörten zusammen.
  perceived_coherence_2:
    text:
      en: Each track led well into the next.
      de: Jeder Titel leitete gut zum nächsten über.
  perceived_coherence_3:
    text:
      en: The playlist felt thrown together.
      de: Die Playlist wirkte zusammengewürfelt.
    reverse: true
  perceived_coherence_4:
    text:
      en: The playlist felt like one whole.
      de: Die Playlist wirkte wie ein Ganzes.
  perceived_coherence_5:
    text:
      en: Some tracks felt out of place.
      de: Manche Titel wirkten fehl am Platz.
    reverse: true
