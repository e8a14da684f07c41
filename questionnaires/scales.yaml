# Each scale is numbered from 1.
agreement5:
  - {en: Strongly disagree, de: Stimme gar nicht zu}
  - {en: Disagree, de: Stimme nicht zu}
  - {en: Neither agree nor disagree, de: Weder noch}
  - {en: Agree, de: Stimme zu}
  - {en: Strongly agree, de: Stimme voll zu}
agreement7:
  - {en: Strongly disagree, de: Stimme gar nicht zu}
  - {en: Disagree, de: Stimme nicht zu}
  - {en: Somewhat disagree, de: Stimme eher nicht zu}
  - {en: Neither agree nor disagree, de: Weder noch}
  - {en: Somewhat agree, de: Stimme eher zu}
  - {en: Agree, de: Stimme zu}
  - {en: Strongly agree, de: Stimme voll zu}
liking5:
  - {en: Dislike it a lot, de: Sehr schlecht}
  - {en: Dislike it, de: Schlecht}
  - {en: Neither like nor dislike it, de: Weder gut noch schlecht}
  - {en: Like it, de: Gut}
  - {en: Like it a lot, de: Sehr gut}
intensity5:
  - {en: Not at all, de: Gar nicht}
  - {en: Slightly, de: Ein wenig}
  - {en: Moderately, de: Mittelmäßig}
  - {en: Very, de: Sehr}
  - {en: Extremely, de: Äußerst}
frequency5:
  - {en: Never, de: Nie}
  - {en: Rarely, de: Selten}
  - {en: Sometimes, de: Manchmal}
  - {en: Often, de: Oft}
  - {en: Very often, de: Sehr oft}
fit5:
  - {en: Very badly, de: Sehr schlecht}
  - {en: Badly, de: Schlecht}
  - {en: Neither well nor badly, de: Weder gut noch schlecht}
  - {en: Well, de: Gut}
  - {en: Very well, de: Sehr gut}
comparison5:
  - {en: Clearly A, de: Eindeutig A}
  - {en: Somewhat more A, de: Eher A}
  - {en: About the same, de: Etwa gleich}
  - {en: Somewhat more B, de: Eher B}
  - {en: Clearly B, de: Eindeutig B}
pleasantness5:
  - {en: Very unpleasant, de: Sehr unangenehm}
  - {en: Unpleasant, de: Unangenehm}
  - {en: Neither pleasant nor unpleasant, de: Weder angenehm noch unangenehm}
  - {en: Pleasant, de: Angenehm}
  - {en: Very pleasant, de: Sehr angenehm}
energy5:
  - {en: Very low energy, de: Sehr wenig Energie}
  - {en: Low energy, de: Wenig Energie}
  - {en: Medium energy, de: Mittlere Energie}
  - {en: High energy, de: Viel Energie}
  - {en: Very high energy, de: Sehr viel Energie}
