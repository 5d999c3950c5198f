import json
from collections.abc import Iterator
from typing import Any

from django.core.management import CommandParser

from scoring.uncertainty import RankLuck
from tournament.management.base import CandorCommand, tournament_named
from tournament.models import Tournament
from tournament.queries.leaderboard import Row, leaderboard
from tournament.queries.luck import rank_luck
from tournament.sheets.exports import leaderboard_rows
from tournament.sheets.writing import csv_text


class Command(CandorCommand):
    help = "Print a tournament's leaderboard."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", help="the tournament's short name")
        parser.add_argument("--format", choices=["table", "csv", "json"], default="table")

    def handle(self, slug: str, format: str, **_: Any) -> str:
        tournament = tournament_named(slug)
        if format == "table":
            return "\n".join(table_lines(tournament))
        if format == "csv":
            return csv_text(leaderboard_rows(tournament))
        luck = rank_luck(tournament)
        items = [json_row(row, luck) for row in leaderboard(tournament).rows()]
        return json.dumps({"count": len(items), "items": items})


def json_row(row: Row, luck: RankLuck | None) -> dict[str, object]:
    drawn = luck.get(row.participant_id) if luck else None
    return {
        "rank": row.rank,
        "participant": row.name,
        "mean_loss": row.mean_loss,
        "answered": row.answered,
        "rank_interval": [drawn.low, drawn.high] if drawn else None,
        "answered_mean_loss": row.answered_mean,
        "group": row.group,
        "bot": row.is_bot,
        "organiser": row.is_organiser,
    }


def table_lines(tournament: Tournament) -> Iterator[str]:
    board = leaderboard(tournament)
    status = ", provisional" if board.provisional else ""
    yield printable(f"{tournament.title}: mean {tournament.board.loss} loss, lowest first{status}")
    if not board.resolved:
        yield "No question is resolved yet."
        return
    # The name comes last, so that names in wide scripts leave the columns straight.
    line = "{:>6}  {:>10}  {:>9}  {}".format
    yield line("Rank", "Mean loss", "Answered", "Participant")
    for row in board.rows():
        name = printable(row.name) + " (bot)" * row.is_bot + " (organiser)" * row.is_organiser
        yield line(row.rank or "-", f"{row.mean_loss:.6f}", f"{row.answered}/{board.resolved}", name)
    yield line("", f"{board.crowd_mean:.6f}", "", "Crowd (for reference)")
    yield line("", f"{board.uniform_mean:.6f}", "", "Always uniform (for reference)")


def printable(text: str) -> str:
    """People choose their own names, and a terminal would obey control characters in one."""
    return "".join(character for character in text if character.isprintable())
