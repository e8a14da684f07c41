# Each scale is numbered from 1.
agreement5: [Strongly disagree, Disagree, Neither agree nor disagree, Agree, Strongly agree]
agreement7:
  [Strongly disagree, Disagree, Somewhat disagree, Neither agree nor disagree, Somewhat agree, Agree, Strongly agree]
liking5: [Dislike it a lot, Dislike it, Neither like nor dislike it, Like it, Like it a lot]
intensity5: [Not at all, Slightly, Moderately, Very, Extremely]
frequency5: [Never, Rarely, Sometimes, Often, Very often]
