component: PC
definition: Whether the listener knew a track before the study.
literature: [herlocker_2004]
validated: false
items:
  familiarity:
    text:
      en: Did you know this track before today?
      de: Kannten Sie diesen Titel schon vor dem heutigen Tag?
    options:
      yes: {en: Yes, de: Ja}
      unsure: {en: Not sure, de: Bin nicht sicher}
      no: {en: No, de: Nein}
