component: PC
definition: Who the participant is.
items:
  age: {type: number, text: 'How old are you?', hint: In years, min: 10, max: 110}
  gender:
    text: What is your gender?
    options: {woman: Woman, man: Man, diverse: Non-binary or another gender, undisclosed: Prefer not to say}
