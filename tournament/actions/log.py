"""Writing to a tournament's public log."""

from django.utils.translation import gettext as _

from tournament.models import LogEntry, Participant, Question, Tournament, User

Kind = LogEntry.Kind


def record(
    tournament: Tournament,
    actor: User | None,
    kind: Kind,
    text: str,
    *,
    question: Question | None = None,
    participant: Participant | None = None,
) -> None:
    """Add a line to the public log, in the transaction of the change. No actor means the command line."""
    tournament.log.create(actor=actor, kind=kind, text=text, question=question, participant=participant)


def record_export(tournament: Tournament, actor: User | None, open_questions: int) -> None:
    """Organisers may compete, so everyone is told when one has been able to read hidden forecasts."""
    text = _("A full archive was taken, with the forecasts on questions that were still open (%d).")
    record(tournament, actor, Kind.EXPORTED, text % open_questions)
