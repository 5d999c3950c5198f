"""The crowd's forecast on a question, as far as a viewer may see it."""

from scoring.crowd import Crowd, Ruling, crowd_over_time, in_steps
from scoring.timeline import NO_TIME
from tournament.clock import to_micros
from tournament.models import Forecast, LogEntry, Question, Tournament
from tournament.queries.caching import once
from tournament.visibility import SMALLEST_LIVE_CROWD, Viewer, forecasts_revealed


def visible_crowd(viewer: Viewer, question: Question) -> Crowd | None:
    """None if the viewer may not see it yet, or if it is live and too few forecasts stand.

    After the close it is always there, even with no forecasters; its means are then NaN.
    """
    if not may_see_crowd(viewer, question):
        return None
    live = not forecasts_revealed(question)
    key = ("crowd", live, *forecasts_key(viewer.tournament, question))
    crowd = once(key, lambda: _crowd(viewer.tournament, question, live))
    return None if live and not crowd.forecasters else crowd


def may_see_crowd(viewer: Viewer, question: Question) -> bool:
    if viewer.sees_crowd(question, has_answered=False):
        return True
    if not (viewer.entry and viewer.sees_crowd(question, has_answered=True)):
        return False
    own = Forecast.objects.newest(viewer.entry, [question]).get(question.pk)
    return own is not None and not own.withdrawn


def forecasts_key(tournament: Tournament, question: Question) -> tuple[object, ...]:
    """Changes whenever anything does that decides which of a question's forecasts count, and how."""
    return tournament.board.version, question.pk, question.forecast_count, question.opens, question.cutoff


def _crowd(tournament: Tournament, question: Question, live: bool) -> Crowd:
    rulings = _rulings(tournament) if live else []
    excluded = {*tournament.disqualified_ids()} - {person for _, person, _ in rulings}
    forecasts = Forecast.objects.arrays(question, excluded)
    if question.cutoff:
        forecasts = forecasts[forecasts.times < to_micros(question.cutoff)]
    if live:
        forecasts = in_steps(forecasts, SMALLEST_LIVE_CROWD, rulings)
    opens = to_micros(question.opens) if question.opens else NO_TIME
    return crowd_over_time(forecasts, tournament.board.loss.function, opens)


def _rulings(tournament: Tournament) -> list[Ruling]:
    kinds = {LogEntry.Kind.DISQUALIFIED: True, LogEntry.Kind.REINSTATED: False}
    lines = tournament.log.filter(kind__in=kinds).order_by("pk").values_list("at", "participant", "kind")
    return [(to_micros(at), person, kinds[LogEntry.Kind(kind)]) for at, person, kind in lines if person]
