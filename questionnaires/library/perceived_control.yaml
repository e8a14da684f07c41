component: SSA
definition: How much influence the listener feels they have on the recommendations.
literature: [pu_2011, knijnenburg_2012_control]
validated: false
scale: agreement5
items:
  perceived_control_1:
    text:
      en: I had a say in which music I got.
      de: Ich konnte mitbestimmen, welche Musik ich bekam.
  perceived_control_2:
    text:
      en: I could steer the playlist in the direction I wanted.
      de: Ich konnte die Playlist in die gewünschte Richtung lenken.
  perceived_control_3:
    text:
      en: I had to take whatever music I was given.
      de: Ich musste die Musik so nehmen, wie sie kam.
    reverse: true
  perceived_control_4:
    text:
      en: What I did made a difference to the playlist.
      de: Was ich tat, wirkte sich auf die Playlist aus.
