component: EXP
definition: How much the listener likes one track.
items:
  liking: {text: 'How do you like this track?', scale: liking5}
