component: INT
definition: Whether the listener is willing to tell the service what they think of its music.
literature: [knijnenburg_2012]
validated: false
scale: agreement5
items:
  intention_to_give_feedback_1:
    text:
      en: I would rate tracks to improve my playlists here.
      de: Ich würde hier Titel bewerten, um meine Playlists zu verbessern.
  intention_to_give_feedback_2:
    text:
      en: I would tell this service when a track is wrong for me.
      de: Ich würde diesem Dienst mitteilen, wenn ein Titel schlecht zu mir passt.
  intention_to_give_feedback_3:
    text:
      en: I would keep my opinion of the tracks to myself.
      de: Ich würde meine Meinung zu den Titeln für mich behalten.
    reverse: true
  intention_to_give_feedback_4:
    text:
      en: I would take the time to mark my favorite tracks here.
      de: Ich würde mir hier die Zeit nehmen, meine Lieblingstitel zu markieren.
