component: SSA
definition: How unexpected one track is to the listener.
items:
  surprise: {text: 'How surprised were you to find this track in the playlist?', scale: intensity5}
