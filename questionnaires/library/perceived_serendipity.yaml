component: SSA
definition: How far a playlist seems to hold pleasant surprises.
scale: agreement5
items:
  perceived_serendipity_1: Some tracks were a pleasant surprise.
  perceived_serendipity_2: I enjoyed music here that I would have overlooked on my own.
  perceived_serendipity_3: {text: The playlist held just the music I expected., reverse: true}
  perceived_serendipity_4: Hearing this playlist felt like making a lucky find.
