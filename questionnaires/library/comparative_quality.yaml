component: SSA
definition: Which of two playlists seems to suit the listener better. Higher means playlist B.
literature: [ekstrand_2014]
validated: false
scale: comparison5
items:
  comparative_quality_1:
    text:
      en: Which playlist comes closer to your taste in music?
      de: Welche Playlist kommt Ihrem Musikgeschmack näher?
  comparative_quality_2:
    text:
      en: Which playlist is better chosen for you?
      de: Welche Playlist ist besser für Sie ausgewählt?
  comparative_quality_3:
    text:
      en: In which playlist would you skip more tracks?
      de: In welcher Playlist würden Sie mehr Titel überspringen?
    reverse: true
  comparative_quality_4:
    text:
      en: In which playlist did more tracks appeal to you?
      de: In welcher Playlist haben mehr Titel Sie angesprochen?
