component: PC
definition: Whether the listener knew a track before the study.
items:
  familiarity:
    text: Did you know this track before today?
    options: {yes: Yes, unsure: Not sure, no: No}
