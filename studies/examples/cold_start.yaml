# Question: which way of getting to know a new listener gives the best first playlist for the least effort?
slug: cold-start
title: Music for a new listener
catalog: demo
participants: 150

recommender:
  algorithm: content
  length: 6

factors:
  elicitation:
    levels: {picking: {}, popular: {}, personalized: {}}   # these levels change the steps, below

steps:
  - type: consent
    text: |
      In about seven minutes, you will tell us what music you like, hear a playlist, and answer questions about it.

      We keep your answers and a log of what you play. We do not ask for your name.
  - type: sound_check
  - {type: pick_tracks, count: 3, when: {elicitation: picking}}
  - {type: rate_tracks, count: 6, per_page: 3, strategy: popular, when: {elicitation: popular}}
  - {type: rate_tracks, count: 6, per_page: 3, strategy: personalized, when: {elicitation: personalized}}
  - type: trial
    steps:
      - type: playlist
        listen: {tracks: 3, seconds: 5}
        ask_per_track: [liking]
      - type: questionnaire
        title: About the playlist, and getting there
        ask: [effort, perceived_quality, system_effectiveness]
  - type: finish

debriefing: Some people picked tracks and others rated tracks that we chose. We want to know which works better.

model: |
  effort ~ elicitation
  perceived_quality ~ elicitation
  system_effectiveness ~ perceived_quality + effort
