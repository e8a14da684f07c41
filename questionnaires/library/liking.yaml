component: EXP
definition: How much the listener likes one track.
literature: [schedl_2018]
validated: false
items:
  liking:
    text:
      en: How do you like this track?
      de: Wie gefällt Ihnen dieser Titel?
    scale: liking5
