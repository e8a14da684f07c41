component: OSA
definition: Whether the listener noticed if the tracks came with explanations.
literature: [knijnenburg_2012]
validated: false
items:
  check_explanations:
    text:
      en: Did the page say why each track was chosen for you?
      de: Stand auf der Seite, warum die einzelnen Titel für Sie ausgewählt wurden?
    setting: display.explanations
    options:
      yes: {en: Yes, de: Ja}
      unsure: {en: Not sure, de: Bin nicht sicher}
      no: {en: No, de: Nein}
