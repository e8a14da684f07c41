component: SSA
definition: How different from one another the tracks of a playlist seem.
literature: [ziegler_2005, kaminskas_2016]
validated: false
scale: agreement5
items:
  perceived_diversity_1:
    text:
      en: The playlist had many different kinds of music.
      de: Die Playlist enthielt viele verschiedene Arten von Musik.
  perceived_diversity_2:
    text:
      en: The tracks sounded much alike.
      de: Die Titel klangen sehr ähnlich.
    reverse: true
  perceived_diversity_3:
    text:
      en: The mood changed from one track to another.
      de: Die Stimmung wechselte von Titel zu Titel.
  perceived_diversity_4:
    text:
      en: The playlist kept to a single style.
      de: Die Playlist blieb bei einem einzigen Stil.
    reverse: true
  perceived_diversity_5:
    text:
      en: Each track stood apart from the others.
      de: Jeder Titel hob sich von den anderen ab.
