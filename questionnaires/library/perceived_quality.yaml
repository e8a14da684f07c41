component: SSA
definition: How well the recommended tracks seem to suit the listener.
scale: agreement5
items:
  perceived_quality_1: The tracks suited my taste.
  perceived_quality_2: The tracks were well chosen for me.
  perceived_quality_3: {text: Many of the tracks were wrong for me., reverse: true}
  perceived_quality_4: I would have picked music like this myself.
