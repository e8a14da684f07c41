component: SSA
definition: Which of two playlists seems newer to the listener. Higher means playlist B.
literature: [ekstrand_2014]
validated: false
scale: comparison5
items:
  comparative_novelty_1:
    text:
      en: In which playlist did you hear more music for the first time?
      de: In welcher Playlist haben Sie mehr Musik zum ersten Mal gehört?
  comparative_novelty_2:
    text:
      en: Which playlist introduces you to more artists?
      de: Durch welche Playlist lernen Sie mehr Interpreten kennen?
  comparative_novelty_3:
    text:
      en: In which playlist did you recognize more tracks?
      de: In welcher Playlist haben Sie mehr Titel wiedererkannt?
    reverse: true
  comparative_novelty_4:
    text:
      en: Which playlist sounds newer to your ears?
      de: Welche Playlist klingt für Ihre Ohren neuer?
