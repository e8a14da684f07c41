component: PC
definition: How much the participant knows about music, by their own account.
scale: agreement5
items:
  music_expertise_1: I know a lot about music.
  music_expertise_2: I can usually name the style of a piece after a few seconds.
  music_expertise_3: People ask me for my opinion on music.
  music_expertise_4: {text: I find it hard to put into words what I hear in a piece of music., reverse: true}
