# Question: does control over a playlist make listeners happier with their choice, or only make choosing harder?
slug: user-control
title: Find a favorite
catalog: demo
participants: 150

recommender:
  algorithm: content
  length: 6

factors:
  control:
    levels:
      fixed: {}
      tracks:
        controls: {remove: true, reorder: true, feedback: true}
      full:
        controls:
          remove: true
          reorder: true
          feedback: true
          seeds: true
          settings:
            diversify: {label: Variety, range: [0, 0.8], ends: [Close together, Far apart]}

steps:
  - type: consent
    text: |
      In about seven minutes, you will choose three tracks, find a favorite in a playlist, and answer questions.

      We keep your answers and a log of what you play and change. We do not ask for your name.
  - type: sound_check
  - type: pick_tracks
    count: 3
  - type: text
    title: Your task
    text: Next comes a playlist. Listen around in it, and mark **the one track** that you would most like to hear again.
    questions:
      - text: What should you mark?
        options: [Every track that I know, The track that I would most like to hear again, The longest track]
        correct: 2
  - type: trial
    steps:
      - type: playlist
        listen: {tracks: 3, seconds: 5}
        choose_favorite: true
      - type: questionnaire
        title: About your choice
        ask: [perceived_control, choice_difficulty, choice_satisfaction]
  - type: finish

debriefing: Some people could change their playlist and others could not. We want to know whether that helps.

model: |
  perceived_control ~ control
  choice_difficulty ~ control
  choice_satisfaction ~ perceived_control + choice_difficulty
