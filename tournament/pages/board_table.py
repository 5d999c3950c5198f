"""The lines of a leaderboard's table."""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass
from math import isclose
from operator import attrgetter
from typing import Any

from django.core.paginator import Paginator
from django.http import QueryDict
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from scoring.timeline import Skips
from scoring.uncertainty import Luck, RankLuck
from tournament.models import Participant, Tournament
from tournament.queries.leaderboard import Leaderboard, Row

BOTS = {"bots": True, "people": False}
# In table.html. People's own text is escaped, so it can never look like this.
PLACE_FOR_OWN_ROW = "<!-- own row -->"


@dataclass(frozen=True)
class Line:
    """Someone's row, or with none, a reference to compare with."""

    name: str
    mean_loss: float
    row: Row | None = None
    luck: Luck | None = None

    @property
    def answered_mean(self) -> float | None:
        """Only where skips make it differ."""
        if self.row is None or isclose(self.row.answered_mean, self.mean_loss, abs_tol=1e-12):
            return None
        return self.row.answered_mean


@dataclass(frozen=True)
class BoardTable:
    tournament: Tournament
    board: Leaderboard
    luck: RankLuck | None = None

    def context(self, query: QueryDict, size: int) -> dict[str, Any]:
        """The page that the query asks for. It is the same for every reader."""
        search, group, who = (query.get(name, "").strip() for name in ("q", "group", "who"))
        page = Paginator(self.board.rows(search, group, BOTS.get(who)), size).get_page(query.get("page"))
        return self._columns() | {
            "page": page,
            "lines": self._with_references(self._lines(page)),
            "search": search,
            "group": group,
            "who": who,
            "filtered": search or group or who in BOTS,
        }

    def pin(self, entry: Participant | None, html: str) -> SafeString:
        """Put the reader's own row at the top of the rendered table."""
        own = ""
        if entry and (row := self.board.row_of(entry.pk)):
            context = self._columns() | {"lines": self._lines([row]), "pinned": True}
            own = render_to_string("leaderboard/lines.html", context)
        return SafeString(html.replace(PLACE_FOR_OWN_ROW, own))

    def _columns(self) -> dict[str, Any]:
        anyone_skipped = (self.board.standings.entries["answered"] < self.board.resolved).any()
        return {
            "tournament": self.tournament,
            "board": self.board,
            "entry_count": len(self.board.people),
            "has_luck": self.luck is not None,
            "has_answered_means": anyone_skipped and self.board.rules.skips != Skips.OMIT,
        }

    def _lines(self, rows: Iterable[Row]) -> list[Line]:
        luck = self.luck
        return [
            Line(row.name, row.mean_loss, row, luck.get(row.participant_id) if luck else None) for row in rows
        ]

    def _with_references(self, lines: list[Line]) -> list[Line]:
        """The two references stand among the ranked, where their means put them."""
        if self.board.crowd_mean is None or self.board.uniform_mean is None:
            return lines
        by_mean = attrgetter("mean_loss")
        references = [
            Line(_("Crowd"), self.board.crowd_mean),
            Line(_("Always uniform"), self.board.uniform_mean),
        ]
        ranked = [line for line in lines if line.row and line.row.rank]
        return [*heapq.merge(ranked, sorted(references, key=by_mean), key=by_mean), *lines[len(ranked) :]]
