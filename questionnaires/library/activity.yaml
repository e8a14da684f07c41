component: SC
definition: What the participant is doing while they listen.
literature: [kaminskas_2012]
validated: false
items:
  activity:
    text:
      en: What else are you doing right now?
      de: Was tun Sie gerade außerdem?
    options:
      nothing: {en: Nothing else, de: Nichts anderes}
      working: {en: Working, de: Arbeiten}
      studying: {en: Studying, de: Lernen}
      exercising: {en: Exercising, de: Sport treiben}
      relaxing: {en: Relaxing, de: Entspannen}
      commuting: {en: Traveling or commuting, de: Reisen oder pendeln}
      socializing: {en: Spending time with others, de: Zeit mit anderen verbringen}
      chores: {en: Housework or errands, de: Hausarbeit oder Besorgungen}
      other: {en: Something else, de: Etwas anderes}
