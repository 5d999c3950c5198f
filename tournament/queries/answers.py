"""Everyone's answer to one question, once it has closed."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from django.db.models import Max, QuerySet
from numpy.typing import NDArray

from scoring.calibration import BINS, bin_of
from scoring.models import StoredScores
from scoring.reports import normalised
from scoring.timeline import Floats, Ints, QuestionScores
from tournament.models import Forecast, Participant, Question, Rationale, Tournament
from tournament.queries.crowd import forecasts_key
from tournament.visibility import Viewer, forecasts_revealed


class Answer(NamedTuple):
    """`forecast` is the one standing at the cutoff. Without one, the person was late or withdrew."""

    participant: Participant
    forecast: Floats | None
    late: bool
    loss: float | None
    rationale: Rationale | None


@dataclass(frozen=True)
class Answers:
    """An entry for each person who forecast, in order of participant."""

    question_id: int
    participants: Ints
    # As given; NaN where nothing stood at the cutoff.
    reports: Floats
    late: NDArray[np.bool_]
    scores: QuestionScores | None

    @cached_property
    def losses(self) -> Floats:
        """NaN for those who did not answer, and for everyone until the question is resolved."""
        losses = np.full(len(self.participants), np.nan)
        if self.scores:
            _, here, there = np.intersect1d(self.participants, self.scores.participants, return_indices=True)
            losses[here] = self.scores.losses[there]
        return losses

    @cached_property
    def standing(self) -> Floats:
        return normalised(self.reports[~np.isnan(self.reports[:, 0])]).T.round(14)

    @cached_property
    def quartiles(self) -> list[list[float]]:
        """The lower quartile, median and upper quartile for each outcome."""
        return [*np.quantile(self.standing, [0.25, 0.5, 0.75], axis=0).T.tolist()]

    def histogram(self, outcome: int) -> list[int]:
        return [*np.bincount(bin_of(self.standing[:, outcome]), minlength=BINS).tolist()]

    def loss_of(self, participant_id: int) -> float | None:
        losses = self.losses[(self.participants == participant_id) & ~np.isnan(self.losses)]
        return losses.item() if losses.size else None

    def order(self, outcome: int, with_rationale: bool = False) -> Ints:
        """Positions by loss, and then by the chance given to `outcome`."""
        order = np.lexsort((-self.reports[:, outcome], self.losses))
        if with_rationale:
            writers = self.rationales().values_list("forecast__participant", flat=True).distinct()
            return order[np.isin(self.participants[order], list(writers))]
        return order

    def rationales(self) -> QuerySet[Rationale]:
        return Rationale.objects.filter(
            forecast__question=self.question_id, forecast__participant__disqualified=False, hidden=False
        )

    def at(self, positions: Ints) -> list[Answer]:
        """With each person's newest rationale that is not hidden."""
        ids = self.participants[positions].tolist()
        people = Participant.objects.in_bulk(ids)
        written = self.rationales().filter(forecast__participant__in=ids)
        newest = written.values("forecast__participant").annotate(newest=Max("pk")).values("newest")
        rationales = {
            rationale.forecast.participant_id: rationale
            for rationale in Rationale.objects.filter(pk__in=newest).select_related("forecast")
        }
        return [
            Answer(
                participant=people[pk],
                forecast=None if np.isnan(self.reports[row, 0]) else self.reports[row],
                late=self.late.item(row),
                loss=None if np.isnan(self.losses[row]) else self.losses.item(row),
                rationale=rationales.get(pk),
            )
            for row, pk in zip(positions.tolist(), ids, strict=True)
        ]


def visible_answers(viewer: Viewer, question: Question) -> Answers | None:
    """None until the close. Even a median would be one person's number, so the spread waits too."""
    if not forecasts_revealed(question):
        return None
    return _answers(viewer.tournament, question, forecasts_key(viewer.tournament, question))


@lru_cache(maxsize=32)
def _answers(tournament: Tournament, question: Question, key: object) -> Answers:
    forecasts = Forecast.objects.arrays(question, tournament.disqualified_ids())
    people, first, person = np.unique(forecasts.participants, return_index=True, return_inverse=True)
    late = forecasts.times >= question.window().cutoff
    in_time = np.bincount(person[~late], minlength=len(people))
    reports = np.where(in_time[:, None] > 0, forecasts.reports[first + in_time - 1], np.nan)
    stored = (
        StoredScores.objects.filter(pk=question.resolution_id).first() if question.resolution_id else None
    )
    sent_late = np.bincount(person[late], minlength=len(people)) > 0
    return Answers(question.pk, people, reports, sent_late, stored.unpack() if stored else None)
