component: SSA
definition: Which of two playlists seems to hold more pleasant surprises. Higher means playlist B.
literature: [ekstrand_2014]
validated: false
scale: comparison5
items:
  comparative_serendipity_1:
    text:
      en: Which playlist felt more like a lucky find?
      de: Welche Playlist war eher ein Glücksfund?
  comparative_serendipity_2:
    text:
      en: Which playlist has more tracks that you liked against your expectations?
      de: Welche Playlist hat mehr Titel, die Ihnen wider Erwarten gefallen haben?
  comparative_serendipity_3:
    text:
      en: Which playlist was more predictable?
      de: Welche Playlist war vorhersehbarer?
    reverse: true
  comparative_serendipity_4:
    text:
      en: Which playlist has more good music that you would have overlooked?
      de: Welche Playlist hat mehr gute Musik, die Sie übersehen hätten?
