# Question: with two recommenders side by side, which differences do listeners notice, and which do they prefer?
slug: comparison
title: Two playlists
catalog: demo
participants: 150

recommender:
  length: 5

factors:
  recommenders:
    side_by_side: 2             # each person compares one of the three pairs; the sides are balanced
    levels:
      content: {recommender: {algorithm: content}}
      neighbors: {recommender: {algorithm: item_knn}}
      popular: {recommender: {algorithm: popular}}

steps:
  - type: consent
    text: |
      In about six minutes, you will choose three tracks and compare two playlists that are built from them.

      We keep your answers and a log of what you play. We do not ask for your name.
  - type: sound_check
  - type: pick_tracks
    count: 3
  - type: trial
    steps:
      - type: compare
        listen: {tracks: 2, seconds: 5}
        ask: [comparative_diversity, comparative_satisfaction]
        choose:
          kept: If you could keep one playlist, which would it be?
  - type: finish

debriefing: The two playlists came from different recommenders. We want to know which differences listeners notice.

# In the data, A and B are the compared levels in the order above, on whichever side they were shown.
model: |
  comparative_diversity ~ difference_diversity
  comparative_satisfaction ~ comparative_diversity
