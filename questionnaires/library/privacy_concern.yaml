component: SC
definition: How uneasy the participant is about what this service learns of them.
literature: [knijnenburg_2012]
validated: false
scale: agreement5
items:
  privacy_concern_1:
    text:
      en: It bothers me that this service records what I play.
      de: Es stört mich, dass dieser Dienst aufzeichnet, was ich abspiele.
  privacy_concern_2:
    text:
      en: My music choices tell this service too much about me.
      de: Meine Musikauswahl verrät diesem Dienst zu viel über mich.
  privacy_concern_3:
    text:
      en: My listening data is in good hands here.
      de: Meine Hördaten sind hier in guten Händen.
    reverse: true
  privacy_concern_4:
    text:
      en: I worry about who else might see what I listened to here.
      de: Ich mache mir Sorgen, wer sonst noch sehen könnte, was ich hier gehört habe.
