component: SC
definition: What the participant hears the music through.
literature: [kaminskas_2012]
validated: false
items:
  listening_device:
    text:
      en: What are you listening with?
      de: Womit hören Sie gerade?
    other: true
    options:
      headphones: {en: Headphones on or over the ears, de: Kopfhörer auf oder über den Ohren}
      earbuds: {en: Earbuds, de: Ohrhörer}
      built_in:
        en: The speaker of my phone, tablet or computer
        de: Lautsprecher meines Handys, Tablets oder Computers
      speakers: {en: Separate loudspeakers, de: Separate Lautsprecher}
