component: SSA
definition: How unexpected one track is to the listener.
literature: [kaminskas_2016]
validated: false
items:
  surprise:
    text:
      en: How surprised were you to find this track in the playlist?
      de: Wie überrascht waren Sie, diesen Titel in der Playlist zu finden?
    scale: intensity5
