"""Moving a participant on. A step's answers and the advance are one transaction."""

from datetime import timedelta

from django.db import transaction

from common import sql
from studies import versions
from studies.flow import assignment, outcomes
from studies.flow.visit import Done, Given, Stay, Visit
from studies.models import Answer, Participant, StepRecord, TrackList
from studies.protocol.steps.wait import Wait


@transaction.atomic
def commit(visit: Visit, outcome: Done | Stay) -> bool:
    """Store the outcome of the participant's current turn. False if another request took that turn first."""
    participant = visit.participant
    this_turn = {"id": participant.pk, "turn": participant.turn, "status": Participant.Status.ACTIVE.value}
    scratch = outcome.scratch if isinstance(outcome, Stay) else {}
    if not sql.update(Participant, this_turn, turn=participant.turn + 1, last_seen=visit.now, scratch=scratch):
        return False
    TrackList.objects.bulk_create(outcome.lists)
    if isinstance(outcome, Done):
        changed = {name: getattr(participant, name) for name in _finish_step(visit, outcome)}
        sql.update(Participant, {"id": participant.pk}, **changed)
    return True


def _finish_step(visit: Visit, done: Done) -> list[str]:
    """Store the step, change the participant in memory, and return the fields that changed."""
    participant, place = visit.participant, visit.place
    where = (participant.pk, place.position, visit.now)
    sql.insert(Answer, ("participant_id", "position", "time", *Given._fields), (where + each for each in done.answers))
    record = (*where, participant.step_started, done.data)
    sql.insert(StepRecord, ("participant_id", "position", "sent", "started", "data"), [record])
    if place.position == 0 or isinstance(place.step, Wait):
        outcomes.begin_visit(visit)
    required = getattr(place.step, "require", None)
    if done.screened_out or (required and not required.holds(visit.values(place.trial))):
        participant.status = Participant.Status.SCREENED_OUT
        outcomes.end_visit(visit, participant.status)
        return ["status"]

    changed = ["position", "step_started", "due_from", "due_until"]
    if done.profile:
        values = {**participant.profile.get("values", {}), **done.profile.get("values", {})}
        participant.profile = {**participant.profile, **done.profile, "values": values}
        changed.append("profile")
    participant.step_started = visit.now
    for following in visit.plan.timeline[place.position + 1 :]:
        if following.position == visit.plan.gate + 1:
            versions.lock(visit.study.pk)
            assignment.assign(visit)
            changed += ["cell", "stratum", "levels", "order_number", "trials"]
        skipped = done.skip_trial and following.trial == place.trial
        if not skipped and (not following.step.when or following.step.when.holds(visit.values(following.trial))):
            participant.position = following.position
            break
    participant.due_from = participant.due_until = None
    if isinstance(wait := visit.place.step, Wait):
        participant.due_from = visit.now + timedelta(hours=wait.hours)
        participant.due_until = participant.due_from + timedelta(hours=wait.window_hours)
        outcomes.end_visit(visit)
    elif participant.position == len(visit.plan.timeline) - 1:
        participant.status, participant.finished_at = Participant.Status.FINISHED, visit.now
        changed += ["status", "finished_at"]
        outcomes.end_visit(visit, participant.status)
    return changed
