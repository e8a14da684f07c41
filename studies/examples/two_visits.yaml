# Question: does the liking for a varied playlist hold on a second day, once the recommender has learned from the first?
slug: two-visits
title: Two playlists on two days
catalog: demo
participants: 120
learn: true                     # the ratings of the first day shape the second playlist
repeat_tracks: false

recruitment:
  codes: {visit_1: CHANGE-THIS-1, finished: CHANGE-THIS-2}   # each visit is paid by itself

recommender:
  algorithm: content
  length: 6

factors:
  diversification:
    levels:
      low: {recommender: {diversify: 0}}
      high: {recommender: {diversify: 0.7}}

steps:
  - type: consent
    text: |
      This study has two visits of about five minutes: one today, and one between one and three days from now.
      Each time you will hear a playlist and answer questions about it.

      We keep your answers and a log of what you play. We do not ask for your name.
  - type: sound_check
  - type: pick_tracks
    count: 3
  - type: trial
    repeat: 2
    between:
      - {type: wait, hours: 24, window_hours: 48}
    steps:
      - type: playlist
        listen: {tracks: 3, seconds: 5}
        ask_per_track: [liking, familiarity]
      - type: questionnaire
        title: About today's playlist
        ask: [perceived_diversity, playlist_satisfaction]
  - type: finish

debriefing: Some people got more varied playlists than others. We want to know whether variety pleases for longer.

model: |
  measured_diversity ~ diversification
  perceived_diversity ~ measured_diversity
  playlist_satisfaction ~ perceived_diversity
