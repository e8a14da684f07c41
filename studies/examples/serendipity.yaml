# Question: does a recommender that aims for pleasant surprises feel more serendipitous, and does that satisfy?
slug: serendipity
title: Three short playlists
catalog: demo
participants: 96
repeat_tracks: false            # a track heard in one playlist could not surprise in the next

recommender:
  length: 5

factors:
  strategy:
    design: within
    levels:
      similar: {recommender: {algorithm: content}}
      popular: {recommender: {algorithm: popular}}
      serendipitous:
        recommender:
          algorithm: serendipity
          similar: {features: 2}
          diverse: {artist: 1, era: 1}
          boost: {novelty: 1, popularity: -0.5}
  explanations:
    levels:
      hidden: {display: {explanations: false}}
      shown: {display: {explanations: true}}

steps:
  - type: consent
    text: |
      In about ten minutes, you will choose three tracks, hear three short playlists, and answer questions about each.

      We keep your answers and a log of what you play. We do not ask for your name.
  - type: sound_check
  - type: upload_history        # optional for the participant; what they know cannot count as a discovery
    seeds: 0
  - type: pick_tracks
    count: 3
  - type: trial
    steps:
      - type: playlist
        listen: {tracks: 3, seconds: 5}
        ask_per_track: [liking, familiarity, surprise]
      - type: questionnaire
        title: About this playlist
        ask: [perceived_serendipity, playlist_satisfaction]
  - type: finish

debriefing: |
  One playlist stayed close to your tracks, one held popular music, and one aimed for pleasant surprises.
  We want to know which kind people enjoy most.

model: |
  measured_unexpectedness ~ strategy
  perceived_serendipity ~ measured_unexpectedness + explanations
  playlist_satisfaction ~ perceived_serendipity
