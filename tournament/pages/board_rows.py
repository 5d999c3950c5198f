"""A leaderboard's rows as HTML. In a template, fifty of them took twice the time allowed for the page."""

from html import escape
from math import isclose

from django.urls import reverse
from django.utils.translation import gettext as _

from scoring.timeline import Skips
from scoring.uncertainty import Luck, RankLuck
from tournament.formats import NO_VALUE, loss, percent
from tournament.queries.leaderboard import Leaderboard, Row
from tournament.templatetags.candor import span_bar

# As a share of the bar, so that even one rank in a large field can be seen.
NARROWEST_RANGE = 0.03


class RowWriter:
    """Names and groups are people's own text: everything that is not a number goes through `escape`."""

    def __init__(self, slug: str, board: Leaderboard, luck: RankLuck | None, *, embedded: bool) -> None:
        self.board, self.luck = board, luck
        anyone_skipped = (board.standings.entries["answered"] < board.resolved).any()
        self.has_answered_means = bool(anyone_skipped) and board.rules.skips != Skips.OMIT
        self.address = reverse("participant", args=[slug, 0]).removesuffix("0/")
        self.target = ' target="_blank" rel="noopener"' if embedded else ""
        # Looked up once, not in every row. On a phone, the first four label their cells.
        self.answered, self.on_those = escape(_("answered")), escape(_("mean on those"))
        self.likely, self.first = escape(_("likely rank")), escape(_("chance of first"))
        self.moves = {"up": escape(_("up")), "down": escape(_("down"))}

    def entry(self, row: Row, *, own: bool = False) -> str:
        opening = '<tr class="mine">' if own else "<tr>"
        return (
            f'{opening}<td class="rank">{self._rank(row)}</td><th scope="row">{self._name(row, own)}</th>'
            f'<td class="num mean">{loss(row.mean_loss)}</td>'
            f"{_cell(self.answered, f'{row.answered:,}/{self.board.resolved:,}')}"
            f"{self._answered_mean(row)}"
            f"{self._luck(self.luck.get(row.participant_id)) if self.luck else ''}</tr>"
        )

    def reference(self, name: str, meaning: str, mean_loss: float) -> str:
        empty_cells = 1 + self.has_answered_means + 2 * bool(self.luck)
        return (
            '<tr class="reference"><td></td>'
            f'<th scope="row">{escape(name)} <small>{escape(meaning)}</small></th>'
            f'<td class="num">{loss(mean_loss)}</td>{"<td></td>" * empty_cells}</tr>'
        )

    def _rank(self, row: Row) -> str:
        if not row.rank:
            return f"<small>{escape(_('Unranked'))}</small>"
        if not row.movement:
            return f"{row.rank:,}"
        way = "up" if row.movement > 0 else "down"
        spoken = f'<span class="visually-hidden">{self.moves[way]} </span>'
        return f'{row.rank:,} <span class="{way}">{spoken}{abs(row.movement):,}</span>'

    def _name(self, row: Row, own: bool) -> str:
        parts = [
            f'<a href="{self.address}{row.participant_id}/"{self.target}><bdi>{escape(row.name)}</bdi></a>'
        ]
        if own:
            parts.append(f'<span class="badge warning">{escape(_("You"))}</span>')
        if row.is_bot:
            parts.append(f'<span class="badge info">{escape(_("Bot"))}</span>')
        if row.is_organiser:
            parts.append(f'<span class="badge">{escape(_("Organiser"))}</span>')
        if row.group:
            parts.append(f"<small>{escape(row.group)}</small>")
        return " ".join(parts)

    def _answered_mean(self, row: Row) -> str:
        if not self.has_answered_means:
            return ""
        same = isclose(row.answered_mean, row.mean_loss, abs_tol=1e-12)
        return "<td></td>" if same else _cell(self.on_those, loss(row.answered_mean))

    def _luck(self, luck: Luck | None) -> str:
        if luck is None:
            return "<td></td><td></td>"
        field = len(self.board.people)
        width = max((luck.high - luck.low + 1) / field, NARROWEST_RANGE)
        bar = span_bar(min((luck.low - 1) / field, 1 - width), width)
        ranks = f"{luck.low:,}" if luck.low == luck.high else f"{luck.low:,}–{luck.high:,}"
        never = f'<td class="num none">{NO_VALUE}</td>'
        return _cell(self.likely, ranks + bar) + (
            _cell(self.first, percent(luck.first, 0)) if luck.first else never
        )


def _cell(label: str, html: str) -> str:
    return f'<td class="num" data-label="{label}">{html}</td>'
