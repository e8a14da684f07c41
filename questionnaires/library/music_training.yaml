component: PC
definition: How much the participant has learned to make music.
literature: [muellensiefen_2014]
validated: false
scale: agreement5
items:
  music_training_1:
    text:
      en: Music lessons have been a large part of my life.
      de: Musikunterricht hat in meinem Leben viel Raum eingenommen.
  music_training_2:
    text:
      en: I can follow a piece in written music.
      de: Ich kann ein Stück in den Noten mitverfolgen.
  music_training_3:
    text:
      en: I have spent little time learning to make music.
      de: Ich habe wenig Zeit damit verbracht, Musizieren zu lernen.
    reverse: true
  music_training_4:
    text:
      en: I have been taught how chords are built.
      de: Mir wurde beigebracht, wie Akkorde aufgebaut sind.
  music_training_5:
    text:
      en: I am practiced enough to perform music for an audience.
      de: Ich bin geübt genug, um vor Publikum zu musizieren.
