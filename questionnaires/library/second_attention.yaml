component: INT
definition: A second check of whether the participant reads the statements, for longer studies.
literature: [oppenheimer_2009]
validated: false
items:
  second_attention:
    type: attention
    text:
      en: This line checks your attention, so please choose “Strongly agree”.
      de: Diese Zeile prüft Ihre Aufmerksamkeit. Bitte wählen Sie „Stimme voll zu“.
    scale: agreement5
    correct: 5
