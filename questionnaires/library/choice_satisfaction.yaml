component: EXP
definition: How content the listener is with the track that they chose (experience of the outcome).
literature: [bollen_2010, knijnenburg_2012]
validated: false
scale: agreement5
items:
  choice_satisfaction_1:
    text:
      en: The track I picked was the right one for me.
      de: Der Titel, den ich gewählt habe, war der richtige für mich.
  choice_satisfaction_2:
    text:
      en: I look forward to hearing my pick again.
      de: Ich freue mich darauf, meinen gewählten Titel wieder zu hören.
  choice_satisfaction_3:
    text:
      en: I wish I had picked another track.
      de: Ich wünschte, ich hätte einen anderen Titel gewählt.
    reverse: true
  choice_satisfaction_4:
    text:
      en: Hearing the track I picked was a pleasure.
      de: Es war ein Vergnügen, meinen gewählten Titel zu hören.
