component: SSA
definition: How easy the music service seems to operate.
literature: [knijnenburg_2012, pu_2011]
validated: false
scale: agreement5
items:
  perceived_usability_1:
    text:
      en: I knew right away how to work this music service.
      de: Ich wusste sofort, wie dieser Musikdienst zu bedienen ist.
  perceived_usability_2:
    text:
      en: The buttons did what I expected.
      de: Die Schaltflächen taten, was ich erwartet hatte.
  perceived_usability_3:
    text:
      en: The pages of this music service confused me.
      de: Die Seiten dieses Musikdienstes haben mich verwirrt.
    reverse: true
  perceived_usability_4:
    text:
      en: Moving between tracks was simple.
      de: Es war einfach, zwischen den Titeln zu wechseln.
  perceived_usability_5:
    text:
      en: I had to hunt for the controls I needed.
      de: Ich musste nach den nötigen Bedienelementen suchen.
    reverse: true
