component: PC
definition: How much the participant knows about music, by their own account.
literature: [knijnenburg_2012, muellensiefen_2014]
validated: false
scale: agreement5
items:
  music_expertise_1:
    text:
      en: I know a lot about music.
      de: Ich weiß viel über Musik.
  music_expertise_2:
    text:
      en: I can usually name the style of a piece after a few seconds.
      de: Meist kann ich den Stil eines Stücks nach wenigen Sekunden benennen.
  music_expertise_3:
    text:
      en: People ask me for my opinion on music.
      de: Andere fragen mich nach meiner Meinung zu Musik.
  music_expertise_4:
    text:
      en: I find it hard to put into words what I hear in a piece of music.
      de: Es fällt mir schwer, in Worte zu fassen, was ich in einem Musikstück höre.
    reverse: true
