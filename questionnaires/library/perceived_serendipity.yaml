component: SSA
definition: How far a playlist seems to hold pleasant surprises.
literature: [herlocker_2004, kaminskas_2016]
validated: false
scale: agreement5
items:
  perceived_serendipity_1:
    text:
      en: Some tracks were a pleasant surprise.
      de: Einige Titel waren eine angenehme Überraschung.
  perceived_serendipity_2:
    text:
      en: I enjoyed music here that I would have overlooked on my own.
      de: Mir hat hier Musik gefallen, die ich allein übersehen hätte.
  perceived_serendipity_3:
    text:
      en: The playlist held just the music I expected.
      de: Die Playlist enthielt genau die Musik, die ich erwartet hatte.
    reverse: true
  perceived_serendipity_4:
    text:
      en: Hearing this playlist felt like making a lucky find.
      de: Diese Playlist zu hören war wie ein Glücksfund.
