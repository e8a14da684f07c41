component: EXP
definition: How content the listener is with the playlist as a whole.
scale: agreement5
items:
  playlist_satisfaction_1: I am happy with this playlist.
  playlist_satisfaction_2: Listening to this playlist was time well spent.
  playlist_satisfaction_3: {text: This playlist disappointed me., reverse: true}
  playlist_satisfaction_4: I enjoyed this playlist as a whole.
