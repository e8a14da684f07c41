component: SC
definition: The weather where the participant is.
literature: [kaminskas_2012, baltrunas_2011]
validated: false
items:
  weather:
    text:
      en: Which comes closest to the weather where you are?
      de: Was kommt dem Wetter bei Ihnen am nächsten?
    options:
      sunny: {en: Sunny or clear, de: Sonnig oder klar}
      cloudy: {en: Cloudy or foggy, de: Bewölkt oder neblig}
      rainy: {en: Rain, de: Regen}
      snowy: {en: Snow, de: Schnee}
      unsure: {en: I cannot tell, de: Kann ich nicht sagen}
