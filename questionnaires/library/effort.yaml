component: EXP
definition: How much work the listener feels it took to get the music (experience of the process).
literature: [knijnenburg_2012]
validated: false
scale: agreement5
items:
  effort_1:
    text:
      en: Getting to this music was a lot of work.
      de: Es war viel Arbeit, zu dieser Musik zu kommen.
  effort_2:
    text:
      en: It took too many steps to get my playlist.
      de: Es waren zu viele Schritte nötig, bis ich meine Playlist hatte.
  effort_3:
    text:
      en: It was easy to get my playlist.
      de: Es war leicht, zu meiner Playlist zu kommen.
    reverse: true
  effort_4:
    text:
      en: Telling the service what music I like was tiring.
      de: Es war anstrengend, dem Dienst meinen Musikgeschmack mitzuteilen.
