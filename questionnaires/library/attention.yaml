component: INT
definition: Whether the participant reads the statements. It looks like an agreement item, so ask it among some.
literature: [oppenheimer_2009]
validated: false
items:
  attention:
    type: attention
    text:
      en: To show that you are reading along, choose “Disagree” here.
      de: Bitte wählen Sie hier „Stimme nicht zu“, um zu zeigen, dass Sie mitlesen.
    scale: agreement5
    correct: 2
