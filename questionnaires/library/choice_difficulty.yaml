component: EXP
definition: How hard the listener finds it to decide among the tracks (experience of the process).
literature: [bollen_2010, knijnenburg_2012]
validated: false
scale: agreement5
items:
  choice_difficulty_1:
    text:
      en: I struggled to settle on a track.
      de: Es fiel mir schwer, mich auf einen Titel festzulegen.
  choice_difficulty_2:
    text:
      en: I went back and forth between several tracks.
      de: Ich habe zwischen mehreren Titeln geschwankt.
  choice_difficulty_3:
    text:
      en: I knew quickly which track I wanted.
      de: Ich wusste schnell, welchen Titel ich wollte.
    reverse: true
  choice_difficulty_4:
    text:
      en: Weighing the tracks against each other was hard.
      de: Es war schwer, die Titel gegeneinander abzuwägen.
