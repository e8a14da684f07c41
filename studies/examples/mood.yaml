# Question: do listeners prefer music that matches their mood, or music that moves it toward calm and content?
slug: mood
title: Music for this moment
catalog: demo
participants: 150

recommender:
  algorithm: content
  length: 5
  target_weight: 3              # the mood counts for more than the likeness to the seeds

factors:
  approach:
    levels:
      ignore: {}
      match: {recommender: {adapt: mood_match}}
      regulate: {recommender: {adapt: mood_regulate}}

stratify_by:                    # each approach gets its share of those who feel bad
  - {mood_valence: {at_most: -0.1}}

steps:
  - type: consent
    text: |
      In about eight minutes, you will say how you feel, hear a short playlist, and answer questions about it.
      You need headphones.

      We keep your answers and a log of what you play. We do not ask for your name.
  - type: headphone_check
  - type: questionnaire
    title: Right now
    ask: [mood]
  - type: pick_tracks
    count: 3
  - type: trial
    steps:
      - type: playlist
        listen: {tracks: 3, seconds: 10}
        ask_per_track: [liking]
      - type: questionnaire
        title: And now
        ask: [mood]
        occasion: after
      - type: questionnaire
        title: About the playlist
        ask: [perceived_quality, playlist_satisfaction]
  - type: finish

debriefing: |
  Your playlist either ignored the mood that you reported, matched it, or aimed to move it.
  We want to know which of these people prefer.

model: |
  perceived_quality ~ approach
  playlist_satisfaction ~ perceived_quality
  mood_after_valence ~ mood_valence + approach
