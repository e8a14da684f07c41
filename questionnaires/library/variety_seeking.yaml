component: PC
definition: The participant's appetite for change and variety in music.
literature: [mcalister_1982]
validated: false
scale: agreement5
items:
  variety_seeking_1:
    text:
      en: I often look for music that differs from what I know.
      de: Ich suche oft nach Musik, die anders ist als die, die ich kenne.
  variety_seeking_2:
    text:
      en: I get restless when I hear one style for long.
      de: Ich werde unruhig, wenn ich lange denselben Stil höre.
  variety_seeking_3:
    text:
      en: I mostly stick to my favorite music.
      de: Ich bleibe meist bei meiner Lieblingsmusik.
    reverse: true
  variety_seeking_4:
    text:
      en: I like to switch between very different kinds of music.
      de: Ich wechsle gern zwischen ganz verschiedenen Arten von Musik.
  variety_seeking_5:
    text:
      en: A few styles of music are all I need.
      de: Ein paar wenige Musikstile genügen mir.
    reverse: true
