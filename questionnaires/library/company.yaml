component: SC
definition: Who is with the participant while they listen.
literature: [kaminskas_2012]
validated: false
items:
  company:
    text:
      en: Who is with you right now?
      de: Wer ist gerade bei Ihnen?
    options:
      alone: {en: Nobody, de: Niemand}
      close: {en: Mostly family or friends, de: Vor allem Familie oder Freunde}
      colleagues:
        en: Mostly colleagues or classmates
        de: Vor allem Leute aus Arbeit, Schule oder Studium
      strangers: {en: Mostly strangers, de: Vor allem Fremde}
