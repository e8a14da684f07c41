component: EXP
definition: How content the listener is with the playlist as a whole (experience of the outcome).
literature: [knijnenburg_2012, ziegler_2005]
validated: false
scale: agreement5
items:
  playlist_satisfaction_1:
    text:
      en: I am happy with this playlist.
      de: Ich bin mit dieser Playlist zufrieden.
  playlist_satisfaction_2:
    text:
      en: Listening to this playlist was time well spent.
      de: Die Zeit mit dieser Playlist hat sich gelohnt.
  playlist_satisfaction_3:
    text:
      en: This playlist disappointed me.
      de: Diese Playlist hat mich enttäuscht.
    reverse: true
  playlist_satisfaction_4:
    text:
      en: I enjoyed this playlist as a whole.
      de: Diese Playlist hat mir als Ganzes gefallen.
