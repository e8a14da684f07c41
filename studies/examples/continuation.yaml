# Question: how varied should the suggestions be that help someone to continue a playlist?
slug: continuation
title: Build a playlist
catalog: demo
participants: 150

recommender:
  algorithm: content
  length: 4                     # suggestions in each round

factors:
  variety:                      # continuous, so the result is a dose-response curve
    sets: diversify
    range: [0, 0.9]

steps:
  - type: consent
    text: |
      In about seven minutes, you will start a playlist with two tracks, add four more from our suggestions,
      and answer questions about it.

      We keep your answers and a log of what you play. We do not ask for your name.
  - type: sound_check
  - type: pick_tracks
    title: Pick two tracks to start your playlist
    count: 2
  - type: trial
    steps:
      - type: continue_playlist
        count: 4
        listen: {tracks: 2, seconds: 5}
        ask_per_track: [fit]
      - type: questionnaire
        title: About the playlist that you built
        ask: [perceived_coherence, playlist_satisfaction]
  - type: finish

debriefing: People got suggestions that varied more or less. We want to know how much variety helps.

model: |
  measured_diversity ~ variety
  perceived_coherence ~ measured_diversity
  playlist_satisfaction ~ perceived_coherence
