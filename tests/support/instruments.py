"""A study with one item of every type."""

EVERY_TYPE = """
slug: types
title: Every type of item
participants: 1000
instruments:
  every:
    component: PC
    constructs: {}
    items:
      likert: {text: Music matters to me., scale: {-1: Nein, 0: ربما, 1: はい}, not_applicable: true}
      differential: {type: differential, text: Today was…, low: Quiet, high: Loud}
      choice:
        text: Which do you play most?
        options: {lp: Records, '007': Tapes & <reels>}
        other: true
        prefer_not_to_say: true
      multiple:
        type: multiple
        text: Which styles do you like?
        options: {jazz: Jazz, folk: Folk, pop: Pop, nothing: None of these}
        max: 2
        exclusive: [nothing]
      country: {type: list, text: 'Where do you live?', options: countries}
      number: {type: number, text: 'How many hours?', decimals: true, min: -5, max: 900, prefer_not_to_say: true}
      slider: {type: slider, text: 'How loud?', low: Silent, high: Deafening}
      short: {type: text, text: Name an artist., lines: 1, max_length: 40}
      long: {type: text, text: Tell us more., max_length: 200}
      ranking: {type: ranking, text: Put these in order., options: {beat: Beat, tune: Tune, words: Words}}
      grid: {type: grid, text: 'How do you feel?'}
      attention: {type: attention, text: Choose “Agree” here., scale: agreement5, correct: 4}
steps:
  - {type: consent, text: I agree.}
  - {type: questionnaire, ask: [every]}
  - {type: finish, text: The end.}
"""


def study_asking(instruments, steps=None, **more):
    """A study file, as values, that asks each instrument on a page of its own unless `steps` says otherwise."""
    pages = [{"type": "questionnaire", **step} for step in steps or [{"ask": [name]} for name in instruments]]
    steps = [{"type": "consent", "text": "I agree."}, *pages, {"type": "finish"}]
    return {
        "slug": "asking",
        "title": "A study",
        "participants": 1000,
        "instruments": instruments,
        "steps": steps,
        **more,
    }
