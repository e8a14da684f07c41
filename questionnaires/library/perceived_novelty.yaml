component: SSA
definition: How new the music of a playlist is to the listener.
literature: [vargas_2011, kaminskas_2016]
validated: false
scale: agreement5
items:
  perceived_novelty_1:
    text:
      en: Most of this music was new to me.
      de: Der größte Teil dieser Musik war neu für mich.
  perceived_novelty_2:
    text:
      en: The playlist introduced me to new artists.
      de: Durch die Playlist habe ich neue Interpreten kennengelernt.
  perceived_novelty_3:
    text:
      en: I had heard many of these tracks before.
      de: Viele dieser Titel hatte ich schon einmal gehört.
    reverse: true
  perceived_novelty_4:
    text:
      en: I heard sounds here that were new to my ears.
      de: Ich habe hier Klänge gehört, die neu für meine Ohren waren.
  perceived_novelty_5:
    text:
      en: The playlist felt like music I already know.
      de: Die Playlist wirkte wie Musik, die ich schon kenne.
    reverse: true
