component: PC
definition: Five broad traits of personality.
literature: [john_1999, rentfrow_2003]
validated: false
intro:
  en: Think about how you are in general.
  de: Denken Sie daran, wie Sie im Allgemeinen sind.
scale: agreement5
items:
  openness_1:
    text:
      en: An unfamiliar idea makes me want to know more.
      de: Bei einer ungewohnten Idee möchte ich mehr erfahren.
  conscientiousness_1:
    text:
      en: I have my work ready well before it is due.
      de: Ich habe meine Arbeit deutlich vor dem Termin fertig.
  extraversion_1:
    text:
      en: An evening among many people gives me energy.
      de: Ein Abend unter vielen Menschen gibt mir Energie.
  agreeableness_1:
    text:
      en: I put my own plans aside when someone needs a hand.
      de: Ich stelle meine Pläne zurück, wenn jemand Hilfe braucht.
  neuroticism_1:
    text:
      en: Small setbacks can spoil my whole day.
      de: Kleine Rückschläge können mir den ganzen Tag verderben.
  openness_3:
    text:
      en: Talk about theories soon bores me.
      de: Gespräche über Theorien langweilen mich schnell.
    reverse: true
  conscientiousness_3:
    text:
      en: I lose track of what I have promised to do.
      de: Ich verliere den Überblick darüber, was ich zugesagt habe.
    reverse: true
  extraversion_3:
    text:
      en: At gatherings, I mostly just listen.
      de: In geselliger Runde höre ich meistens nur zu.
    reverse: true
  agreeableness_3:
    text:
      en: My words turn sharp when someone makes a mistake.
      de: Mein Ton wird scharf, wenn jemand einen Fehler macht.
    reverse: true
  neuroticism_3:
    text:
      en: Bad news throws me off only briefly.
      de: Schlechte Nachrichten bringen mich nur kurz aus dem Tritt.
    reverse: true
  openness_2:
    text:
      en: A work of art can keep me thinking for days.
      de: Ein Kunstwerk kann mich tagelang beschäftigen.
  conscientiousness_2:
    text:
      en: I keep going with a task even when it gets dull.
      de: Ich bleibe an einer Aufgabe dran, auch wenn sie öde wird.
  extraversion_2:
    text:
      en: In a new group, I am among the first to speak.
      de: In einer neuen Gruppe melde ich mich früh zu Wort.
  agreeableness_2:
    text:
      en: In a dispute, I look for a way that suits both sides.
      de: Bei einem Streit suche ich einen Weg, der beiden Seiten passt.
  neuroticism_2:
    text:
      en: My thoughts keep circling around what could go wrong.
      de: Meine Gedanken kreisen ständig um das, was schiefgehen könnte.
  openness_4:
    text:
      en: I leave it to others to dream up new things.
      de: Ich überlasse es anderen, sich Neues auszudenken.
    reverse: true
  conscientiousness_4:
    text:
      en: Things pile up around me before I deal with them.
      de: Bei mir stapeln sich die Dinge, bevor ich sie angehe.
    reverse: true
  extraversion_4:
    text:
      en: Given a free day, I would spend it by myself.
      de: Einen freien Tag würde ich am liebsten allein verbringen.
    reverse: true
  agreeableness_4:
    text:
      en: Getting my way matters more to me than keeping the peace.
      de: Mich durchzusetzen ist mir wichtiger als der Frieden.
    reverse: true
  neuroticism_4:
    text:
      en: I sleep well even before an important day.
      de: Ich schlafe auch vor einem wichtigen Tag gut.
    reverse: true
constructs:
  openness:
    definition: Curiosity, imagination and a taste for the unfamiliar.
    items: [openness_1, openness_2, openness_3, openness_4]
  conscientiousness:
    definition: Being organized, dependable and persistent.
    items: [conscientiousness_1, conscientiousness_2, conscientiousness_3, conscientiousness_4]
  extraversion:
    definition: Being sociable, outspoken and lively.
    items: [extraversion_1, extraversion_2, extraversion_3, extraversion_4]
  agreeableness:
    definition: Being kind, forgiving and cooperative.
    items: [agreeableness_1, agreeableness_2, agreeableness_3, agreeableness_4]
  neuroticism:
    definition: A tendency to worry and to be upset.
    items: [neuroticism_1, neuroticism_2, neuroticism_3, neuroticism_4]
