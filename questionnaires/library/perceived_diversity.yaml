component: SSA
definition: How different from one another the tracks of a playlist seem.
scale: agreement5
items:
  perceived_diversity_1: The playlist had many different kinds of music.
  perceived_diversity_2: {text: The tracks sounded much alike., reverse: true}
  perceived_diversity_3: The mood changed from one track to another.
  perceived_diversity_4: {text: The playlist kept to a single style., reverse: true}
  perceived_diversity_5: Each track stood apart from the others.
