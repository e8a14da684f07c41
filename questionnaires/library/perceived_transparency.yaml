component: SSA
definition: How well the listener feels they understand why the tracks were chosen.
literature: [pu_2011, knijnenburg_2012_control]
validated: false
scale: agreement5
items:
  perceived_transparency_1:
    text:
      en: I can tell what led to this choice of tracks.
      de: Ich kann erkennen, was zu dieser Auswahl an Titeln geführt hat.
  perceived_transparency_2:
    text:
      en: I could explain to a friend how this playlist came about.
      de: Ich könnte Freunden erklären, wie diese Playlist zustande kam.
  perceived_transparency_3:
    text:
      en: The choice of tracks was a mystery to me.
      de: Die Auswahl der Titel war mir ein Rätsel.
    reverse: true
  perceived_transparency_4:
    text:
      en: I could see how my input shaped the playlist.
      de: Ich konnte sehen, wie meine Angaben die Playlist geprägt haben.
