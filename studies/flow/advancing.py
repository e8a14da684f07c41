"""Moving a participant on. A step's answers and the advance are one transaction."""

from django.db import transaction
from django.db.models import F

from studies import versions
from studies.flow import assignment
from studies.flow.visit import Done, Stay, Visit
from studies.models import Answer, Participant, StepRecord, TrackList


@transaction.atomic
def commit(visit: Visit, outcome: Done | Stay) -> bool:
    """Store the outcome of the participant's current turn. False if another request took that turn first."""
    participant = visit.participant
    row = Participant.objects.filter(pk=participant.pk)
    this_turn = row.filter(turn=participant.turn, status=Participant.Status.ACTIVE)
    scratch = outcome.scratch if isinstance(outcome, Stay) else {}
    if not this_turn.update(turn=F("turn") + 1, last_seen=visit.now, scratch=scratch):
        return False
    TrackList.objects.bulk_create(outcome.lists)
    if isinstance(outcome, Done):
        row.update(**{name: getattr(participant, name) for name in _finish_step(visit, outcome)})
    return True


def _finish_step(visit: Visit, done: Done) -> list[str]:
    """Store the step, change the participant in memory, and return the fields that changed."""
    participant, place = visit.participant, visit.place
    Answer.objects.bulk_create(done.answers)
    StepRecord.objects.create(
        participant=participant,
        position=place.position,
        started=participant.step_started,
        sent=visit.now,
        data=done.data,
    )
    required = getattr(place.step, "require", None)
    if done.screened_out or (required and not required.holds(visit.values(place.trial))):
        participant.status = Participant.Status.SCREENED_OUT
        return ["status"]

    changed = ["position", "step_started"]
    if done.profile:
        participant.profile = {**participant.profile, **done.profile}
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
    if participant.position == len(visit.plan.timeline) - 1:
        participant.status, participant.finished_at = Participant.Status.FINISHED, visit.now
        changed += ["status", "finished_at"]
    return changed
