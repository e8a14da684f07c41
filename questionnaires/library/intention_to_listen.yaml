component: INT
definition: Whether the listener means to return to this music.
literature: [pu_2011, knijnenburg_2012]
validated: false
scale: agreement5
items:
  intention_to_listen_1:
    text:
      en: I would play this playlist again.
      de: Ich würde diese Playlist noch einmal abspielen.
  intention_to_listen_2:
    text:
      en: I would save some of these tracks for later.
      de: Ich würde einige dieser Titel für später speichern.
  intention_to_listen_3:
    text:
      en: Hearing this music once was enough for me.
      de: Diese Musik einmal zu hören hat mir gereicht.
    reverse: true
  intention_to_listen_4:
    text:
      en: I plan to look for more music by these artists.
      de: Ich habe vor, nach weiterer Musik dieser Interpreten zu suchen.
