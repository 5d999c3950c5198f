"""What organisers do to questions."""

from datetime import datetime
from decimal import Decimal
from typing import Annotated

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from ninja import Router, Status
from pydantic import Field

from tournament.actions import resolutions
from tournament.actions.question_changes import put_question
from tournament.api.access import ORGANISERS, TournamentRequest
from tournament.api.errors import blaming, replies
from tournament.api.questions import QuestionReply, shown
from tournament.api.questions import router as reading
from tournament.api.wire import Body, Key, Moment, Number
from tournament.models import Timing
from tournament.moments import parse_moment
from tournament.visibility import Viewer

router = Router(auth=ORGANISERS, tags=["Organising"])


class QuestionChanges(Body):
    """Absent fields stay as they are. A new question needs `text` and `timing`."""

    model_config = {
        "json_schema_extra": {
            "examples": [{"text": "Who wins the cup?", "outcomes": ["A", "B"], "timing": "final"}]
        }
    }

    key: Key = Field("", description="If given, the same as in the address.")
    text: str = ""
    description: str = Field("", description="Markdown.")
    outcomes: list[str] = Field([], description="Leave out for a Yes or No question.")
    timing: Annotated[Timing, Field(strict=False)] | None = Field(
        None,
        description="`final` scores the last forecast, and suits outcomes that cannot be known before the"
        " close. `averaged` scores the whole time from `opens` to `closes`.",
    )
    opens: Moment | None = Field(None, description="With no offset, in the tournament's time zone.")
    closes: Moment | None = None
    weight: Number = Decimal(1)
    draft: bool = False


class Decision(Body):
    """Either `outcome` or `annul`."""

    model_config = {"json_schema_extra": {"examples": [{"outcome": "Yes"}]}}

    outcome: str | None = Field(None, description="The name of what happened.")
    known_at: Moment | None = Field(
        None, description="When the outcome could first be known. Forecasts from then on are not scored."
    )
    annul: bool = False


# On the router that has this path's GET, since Django stops at the first pattern that matches.
@reading.put(
    "/{slug}/questions/{key}",
    response=replies(QuestionReply, 400, 403, 413) | {201: QuestionReply},
    url_name="question",
    auth=ORGANISERS,
    tags=router.tags,
)
def create_or_update_question(
    request: TournamentRequest, slug: str, key: Key, body: QuestionChanges
) -> Status[QuestionReply]:
    viewer = request.auth
    changes = {name: getattr(body, name) for name in body.model_fields_set}
    if changes.pop("key", key) != key:
        raise ValidationError({"key": _("This must be the same as the key in the address.")})
    for name in changes.keys() & {"opens", "closes"}:
        changes[name] = _moment(viewer, name, changes[name])
    with blaming("outcomes"):
        created = put_question(viewer.tournament, viewer.user, key, changes)
    return Status(201 if created else 200, shown(viewer, viewer.question(key)))


@router.post("/{slug}/questions/{key}/close", response=replies(QuestionReply, 403), url_name="close")
def close_early(request: TournamentRequest, slug: str, key: Key) -> QuestionReply:
    """Take no more forecasts. Those already made become visible."""
    viewer, question = request.auth, request.auth.question(key)
    resolutions.close_early(question, viewer.user)
    return shown(viewer, question)


@router.put(
    "/{slug}/questions/{key}/resolution",
    response=replies(QuestionReply, 400, 403, 413),
    url_name="resolution",
)
def resolve_or_annul(request: TournamentRequest, slug: str, key: Key, body: Decision) -> QuestionReply:
    """Closes the question if it is open. Sending another outcome later is a correction."""
    viewer, question = request.auth, request.auth.question(key)
    if body.annul == (body.outcome is not None):
        raise ValidationError({"outcome": _("Give either an “outcome” or “annul”.")})
    if body.outcome is None:
        if body.known_at is not None:
            raise ValidationError({"known_at": _("This goes only with an outcome.")})
        resolutions.annul(question, viewer.user)
    else:
        with blaming("outcome"):
            resolutions.resolve(
                question, viewer.user, body.outcome, _moment(viewer, "known_at", body.known_at)
            )
    return shown(viewer, question)


@router.delete(
    "/{slug}/questions/{key}/resolution", response=replies(QuestionReply, 403), url_name="resolution"
)
def undo_resolution(request: TournamentRequest, slug: str, key: Key) -> QuestionReply:
    """Clears the outcome. The question stays closed."""
    viewer, question = request.auth, request.auth.question(key)
    resolutions.undo(question, viewer.user)
    return shown(viewer, question)


def _moment(viewer: Viewer, field: str, text: str | None) -> datetime | None:
    with blaming(field):
        return None if text is None else parse_moment(text, viewer.tournament.zone)
