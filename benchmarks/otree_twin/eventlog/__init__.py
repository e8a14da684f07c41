"""A live page that stores a row for each event. It does not look for repeats."""

from typing import Any

from otree import api


class C(api.BaseConstants):
    NAME_IN_URL, PLAYERS_PER_GROUP, NUM_ROUNDS = "eventlog", None, 1


class Subsession(api.BaseSubsession):
    pass


class Group(api.BaseGroup):
    pass


class Player(api.BasePlayer):
    pass


class Event(api.ExtraModel):
    player = api.models.Link(Player)
    number = api.models.IntegerField()
    kind = api.models.StringField()
    item = api.models.StringField()
    at = api.models.FloatField()


class Listen(api.Page):
    template_name = "Form.html"

    @staticmethod
    def live_method(player: Player, events: list[dict[str, Any]]) -> dict[int, int]:
        for event in events:
            Event.create(player=player, **event)
        return {player.id_in_group: len(events)}


page_sequence = [Listen]
