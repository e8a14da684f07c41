component: PC
definition: How much other people shape what the participant listens to.
literature: [bearden_1989, schedl_2018]
validated: false
scale: agreement5
items:
  social_influence_1:
    text:
      en: My friends shape what music I listen to.
      de: Meine Freunde prägen, welche Musik ich höre.
  social_influence_2:
    text:
      en: I try a track when many people are talking about it.
      de: Ich höre in einen Titel hinein, wenn viele darüber reden.
  social_influence_3:
    text:
      en: I care what others think of my taste in music.
      de: Mir ist wichtig, was andere von meinem Musikgeschmack halten.
  social_influence_4:
    text:
      en: I find my music independently of other people.
      de: Ich finde meine Musik unabhängig von anderen Menschen.
    reverse: true
