component: SC
definition: How pleasant (valence) and how energetic (arousal) the participant feels.
literature: [russell_1980, russell_1989]
validated: false
items:
  mood:
    type: grid
    text:
      en: How do you feel right now?
      de: Wie fühlen Sie sich gerade?
