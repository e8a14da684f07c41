"""Consent, one of three conditions, and three pages of ten Likert items."""

from otree import api


class C(api.BaseConstants):
    NAME_IN_URL, PLAYERS_PER_GROUP, NUM_ROUNDS = "study", None, 1


class Subsession(api.BaseSubsession):
    assigned = api.models.IntegerField(initial=0)


class Group(api.BaseGroup):
    pass


class Player(api.BasePlayer):
    agree = api.models.BooleanField(label="I agree to take part.")
    condition = api.models.StringField()
    for _number in range(30):
        vars()[f"q{_number}"] = api.models.IntegerField(
            label=f"Statement {_number} says that the recommended tracks matched my taste in music.",
            choices=[1, 2, 3, 4, 5],
            widget=api.widgets.RadioSelectHorizontal,
        )
    del _number


class Form(api.Page):
    template_name, form_model = "Form.html", "player"


class Consent(Form):
    form_fields = ["agree"]

    @staticmethod
    def before_next_page(player: Player, timeout_happened: bool) -> None:
        player.condition = "abc"[player.subsession.assigned % 3]
        player.subsession.assigned += 1


class First(Form):
    form_fields = [f"q{number}" for number in range(10)]


class Second(Form):
    form_fields = [f"q{number}" for number in range(10, 20)]


class Third(Form):
    form_fields = [f"q{number}" for number in range(20, 30)]


class Finish(api.Page):
    template_name = "Form.html"


page_sequence = [Consent, First, Second, Third, Finish]
