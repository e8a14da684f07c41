# Question: when a playlist is made more varied, do listeners notice, and do they like it better?
slug: diversity
title: A playlist made for you
catalog: demo
participants: 120

recommender:
  algorithm: content
  length: 8

factors:
  diversification:
    design: between
    levels:
      low: {recommender: {diversify: 0.0}}
      medium: {recommender: {diversify: 0.4}}
      high: {recommender: {diversify: 0.8}}

steps:
  - type: consent
    text: |
      In about six minutes, you will choose three tracks, hear a playlist built from them,
      and answer questions about it.

      We keep your answers and a log of what you play. We do not ask for your name.
  - type: sound_check
  - type: questionnaire
    title: About you
    ask: [demographics, music_expertise]
  - type: pick_tracks
    count: 3
  - type: trial
    steps:
      - type: playlist
        listen: {tracks: 4, seconds: 5}
        ask_per_track: [liking, familiarity, surprise]
      - type: questionnaire
        title: About the playlist
        ask: [perceived_diversity, perceived_serendipity]
      - type: questionnaire
        title: Your verdict
        ask: [perceived_quality, playlist_satisfaction]
  - type: finish
    text: Thanks for lending us your ears.

debriefing: People got playlists of more or less variety. We want to know whether that is noticed, and liked.

model: |
  measured_diversity ~ diversification
  measured_unexpectedness ~ diversification
  measured_diversity ~~ measured_unexpectedness
  perceived_diversity ~ measured_diversity
  perceived_serendipity ~ measured_unexpectedness + perceived_diversity
  perceived_quality ~ perceived_diversity
  playlist_satisfaction ~ perceived_quality + perceived_serendipity
