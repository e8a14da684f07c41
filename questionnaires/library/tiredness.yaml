component: SC
definition: How tired the participant is.
literature: [baltrunas_2011]
validated: false
items:
  tiredness:
    text:
      en: How tired are you right now?
      de: Wie müde sind Sie gerade?
    scale: intensity5
