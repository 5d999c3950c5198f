from datetime import datetime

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


def written(moment: datetime, tournament: Tournament) -> str:
    local = moment.astimezone(tournament.zone)
    return f"{local.day} {local:%b %Y, %H:%M %Z}"
