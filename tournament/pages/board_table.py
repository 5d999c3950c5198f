"""A page of a leaderboard's table."""

import heapq
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import Any

from django.core.paginator import Paginator
from django.http import QueryDict
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from scoring.uncertainty import RankLuck
from tournament.models import Participant, Tournament
from tournament.pages.board_rows import RowWriter
from tournament.queries.leaderboard import Leaderboard, Row

BOTS = {"bots": True, "people": False}
# In table.html. People's own text is escaped, so it can never look like this.
PLACE_FOR_OWN_ROW = "<!-- own row -->"


@dataclass(frozen=True)
class BoardTable:
    tournament: Tournament
    board: Leaderboard
    luck: RankLuck | None = None
    embedded: bool = False

    @cached_property
    def writer(self) -> RowWriter:
        return RowWriter(self.tournament.slug, self.board, self.luck, embedded=self.embedded)

    @property
    def columns(self) -> dict[str, Any]:
        return {
            "tournament": self.tournament,
            "board": self.board,
            "has_luck": self.luck is not None,
            "has_answered_means": self.writer.has_answered_means,
        }

    def context(self, query: QueryDict, size: int) -> dict[str, Any]:
        """The page that the query asks for. It is the same for every reader."""
        search, group, who = (query.get(name, "").strip() for name in ("q", "group", "who"))
        page = Paginator(self.board.rows(search, group, BOTS.get(who)), size).get_page(query.get("page"))
        return self.columns | {
            "page": page,
            "rows": self._body([*page.object_list]),
            "search": search,
            "group": group,
            "who": who,
            "filtered": search or group or who in BOTS,
        }

    def pin(self, entry: Participant | None, html: str) -> SafeString:
        """Put the reader's own row at the top of the rendered table."""
        row = self.board.row_of(entry.pk) if entry else None
        return SafeString(html.replace(PLACE_FOR_OWN_ROW, self.writer.entry(row, own=True) if row else ""))

    def _body(self, rows: list[Row]) -> SafeString:
        """The two references stand among the ranked, where their means put them."""
        ranked = [(row.mean_loss, self.writer.entry(row)) for row in rows if row.rank]
        merged = [html for _mean, html in heapq.merge(ranked, self._references(), key=itemgetter(0))]
        return SafeString("\n".join(merged + [self.writer.entry(row) for row in rows if not row.rank]))

    def _references(self) -> list[tuple[float, str]]:
        references = [
            (_("Crowd"), _("the mean forecast"), self.board.crowd_mean),
            (_("Always uniform"), _("an even guess"), self.board.uniform_mean),
        ]
        return sorted(
            (mean, self.writer.reference(name, meaning, mean))
            for name, meaning, mean in references
            if mean is not None
        )
