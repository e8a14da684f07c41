component: EXP
definition: Which of two playlists the listener is more content with. Higher means playlist B.
literature: [ekstrand_2014]
validated: false
scale: comparison5
items:
  comparative_satisfaction_1:
    text:
      en: Which playlist did you enjoy more?
      de: Welche Playlist hat Ihnen besser gefallen?
  comparative_satisfaction_2:
    text:
      en: Which playlist would you rather keep?
      de: Welche Playlist würden Sie lieber behalten?
  comparative_satisfaction_3:
    text:
      en: Which playlist would you tire of sooner?
      de: Von welcher Playlist hätten Sie schneller genug?
    reverse: true
  comparative_satisfaction_4:
    text:
      en: Which playlist was the better use of your time?
      de: Bei welcher Playlist hat sich Ihre Zeit mehr gelohnt?
