from collections import Counter
from datetime import timedelta
from itertools import combinations, count, pairwise, permutations
from random import Random

import pytest
from django.utils import timezone

from common.errors import InputError
from studies.flow import assignment
from studies.protocol import design
from studies.protocol.reading import read_protocol
from studies.simulation.bots import simulate
from tests.support.people import PLAYLIST, QUESTIONS, Person, changed, exported, launch, steps, trial

CALM = "{type: questionnaire, ask: [calm]}"
ONE_PAGE = changed(QUESTIONS, steps=steps(CALM))
IN_TRIALS = changed(QUESTIONS, steps=steps(trial(CALM)))


def enroll(study, people):
    return [Person(study).consent().row for _ in range(people)]


def assert_balanced(orders, levels):
    """Each level in each position, and after each other level, equally often."""
    places = Counter(pair for order in orders for pair in enumerate(order))
    assert set(places) == {(place, level) for place in range(len(orders[0])) for level in levels}
    assert len(set(places.values())) == 1
    followers = Counter(pair for order in orders for pair in pairwise(order))
    assert set(followers) == set(permutations(levels, 2))
    assert len(set(followers.values())) == 1


@pytest.mark.parametrize("size", range(2, 25))
def test_a_williams_square_balances_positions_and_predecessors(size):
    assert_balanced(design.williams_square(size), range(size))


@pytest.mark.parametrize(("levels", "each", "people"), [("abc", 3, 6), ("abcd", 4, 4), ("abc", 2, 6), ("abcd", 3, 24)])
def test_people_fill_the_square_in_each_between_condition(db, levels, each, people):
    within = {"design": "within", "each": each, "levels": {level: {} for level in levels}}
    study = launch(IN_TRIALS, factors={"group": {"levels": {"x": {}, "y": {}}}, "kind": within})
    rows = enroll(study, 2 * people)
    for group in "xy":
        orders = [[own["kind"] for own in row.trials] for row in rows if row.levels == {"group": group}]
        assert len(orders) == people
        assert {frozenset(order) for order in orders} == set(map(frozenset, combinations(levels, each)))
        assert_balanced(orders, levels)


def test_two_within_factors_are_crossed_in_one_square(db):
    within = {"design": "within", "levels": {"a": {}, "b": {}}}
    rows = enroll(launch(IN_TRIALS, factors={"one": within, "two": within}), 4)
    assert_balanced([[own["one"] + own["two"] for own in row.trials] for row in rows], ["aa", "ab", "ba", "bb"])


@pytest.mark.django_db(transaction=True)
def test_300_bots_arriving_50_at_a_time_leave_the_conditions_level():
    factors = {"group": {"levels": {level: {} for level in "abcdefg"}}}  # 300 is no multiple of 7
    study = launch(ONE_PAGE, factors=factors)
    assert simulate(study, 300, at_once=50)["finished"] == 300
    assert sorted(Counter(study.participants.values_list("cell", flat=True)).values()) == [42] + 6 * [43]


def finished_despite_dropout(monkeypatch):
    """Five people at once take five minutes each, and 40% of group a leave without a word, until 60 have finished."""
    study, now, rng, active = launch(ONE_PAGE, participants=60), timezone.now(), Random(4), {}
    monkeypatch.setattr(timezone, "now", lambda: now)
    finished = study.participants.filter(status="finished")
    for minute in range(1000):
        now += timedelta(minutes=1)
        if (leaving := active.pop(minute - 5, None)) and (leaving.row.cell != "group=a" or rng.random() >= 0.4):
            leaving.send(q1="1", q2="1")
        if finished.count() == 60:
            return Counter(finished.values_list("cell", flat=True)).values()
        if "study is full" not in (person := Person(study)).html:
            active[minute] = person.consent()
    pytest.fail("The quota was never reached.")


def test_dropout_in_one_condition_is_made_up_for(db, monkeypatch):
    assert list(finished_despite_dropout(monkeypatch)) == [20, 20, 20]


def test_assignment_in_rotation_would_not_make_up_for_it(db, monkeypatch):
    turns = count()

    def rotate(visit):
        visit.participant.levels = {"group": "abc"[next(turns) % 3]}
        visit.participant.cell = design.label(visit.participant.levels)

    monkeypatch.setattr(assignment, "assign", rotate)
    counts = finished_despite_dropout(monkeypatch)
    assert max(counts) - min(counts) > 5


@pytest.mark.django_db(transaction=True)
def test_bots_do_not_count_in_the_balance_of_real_people():
    study = launch(ONE_PAGE)
    simulate(study, 3)
    study.participants.update(cell="group=a")
    assert sorted(row.cell for row in enroll(study, 3)) == ["group=a", "group=b", "group=c"]


def test_levels_get_their_shares(db):
    rows = enroll(launch(ONE_PAGE, factors="{group: {levels: {a: {share: 3}, b: {}, c: {share: 2}}}}"), 12)
    for people, expected in ((6, "aaabcc"), (12, "aaaaaabbcccc")):
        assert "".join(sorted(row.levels["group"] for row in rows[:people])) == expected


def test_each_stratum_is_balanced_by_itself(db):
    timeline = steps(CALM, "{type: questionnaire, ask: [closing]}")
    study = launch(QUESTIONS, stratify_by="[{calm_1: {at_least: 4}}]", steps=timeline)
    groups = {"1": [], "5": []}
    for answer in "511511511":  # in rotation, all who say 5 would share a condition
        person = Person(study).consent()
        assert person.row.cell == ""
        groups[answer].append(person.send(q1=answer, q2="1").row.levels["group"])
    assert {answer: "".join(sorted(own)) for answer, own in groups.items()} == {"1": "aabbcc", "5": "abc"}


def test_a_continuous_factor_covers_its_range_and_sets_the_recommender(music, tmp_path):
    study = launch(PLAYLIST, factors="{dose: {sets: diversify, range: [0.2, 1]}}")
    people = [Person(study).consent().send(track=[0, 1]) for _ in range(8)]
    doses = [person.page.stored.settings["diversify"] for person in people]
    assert sorted(int((dose - 0.2) / 0.2) for dose in doses) == [0, 0, 1, 1, 2, 2, 3, 3]
    assert len(set(doses)) == 8
    assert exported(study, tmp_path, "trials")["dose"].tolist() == pytest.approx(doses)


def test_a_level_can_choose_the_pages(db):
    pages = (f"{{type: text, text: Words for {level}., when: {{group: {level}}}}}" for level in "abc")
    study = launch(QUESTIONS, steps=steps(*pages))
    for person in [Person(study).consent() for _ in range(3)]:
        assert f"Words for {person.row.levels['group']}." in person.html
        assert person.send().row.status == "finished"


@pytest.mark.parametrize(("repeat_tracks", "different"), [(True, 4), (False, 12)])
def test_the_study_says_whether_a_track_may_come_back(music, repeat_tracks, different):
    timeline = steps("{type: pick_tracks, count: 2}", trial("{type: playlist}", repeat=3))
    person = Person(launch(PLAYLIST, steps=timeline, repeat_tracks=repeat_tracks)).consent().send(track=[0, 1])
    shown = [track for stored in person.send().send().row.lists.all() for track in stored.track_ids]
    assert (len(shown), len(set(shown))) == (12, different)


@pytest.mark.parametrize(
    ("factors", "cause"),
    [
        ("{a: {sets: diversify}}", "needs both 'sets' and 'range'"),
        ("{a: {sets: diversify, range: [0, 2]}}", "diversify"),
        ("{a: {sets: algorithm, range: [0, 1]}}", "no numeric setting"),
        ("{a: {levels: {x: {}, y: {}}, each: 2}}", "needs a within factor"),
        ("{a: {design: within, levels: {x: {share: 2}, y: {}}}}", "has a share"),
        ("{a: {side_by_side: 2, levels: {x: {}, y: {}}}}", "needs a step of type 'compare'"),
        ("{a: {sets: length, range: [2, 5]}, b: {levels: {x: {}, y: {recommender: {length: 3}}}}}", "sets this too"),
        (str({name: {"levels": {level: {} for level in "abcde"}} for name in "wxyz"}), "limit of 256 conditions"),
    ],
)
def test_a_design_that_cannot_work_is_refused_with_its_cause(factors, cause):
    with pytest.raises(InputError, match=cause):
        read_protocol(changed(PLAYLIST, factors=factors))
