component: SSA
definition: How well one track seems to belong in its playlist.
literature: [bonnin_2015]
validated: false
items:
  fit:
    text:
      en: How well does this track fit the playlist?
      de: Wie gut passt dieser Titel in die Playlist?
    scale: fit5
