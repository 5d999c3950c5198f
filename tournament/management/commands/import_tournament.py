from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from tqdm import tqdm

from scoring.timeline import Skips
from tournament.management.base import CandorCommand
from tournament.models import Timing
from tournament.sheets.importing import File, Import
from tournament.sheets.limits import COMMAND_LINE, UnreadableFile
from tournament.sheets.options import Options
from tournament.sheets.report import Report, counted
from tournament.sheets.table.cells import SCALES

FLAGS = {
    "scale": "--scale percent, fraction, 0-10 or 1-5",
    "dates": "--dates dmy or --dates mdy",
    "question_dates": "--dates dmy or --dates mdy (--question-dates for this file alone)",
    "timing": "--timing final or --timing averaged",
    "number_from": "--number-from N",
    "make_questions": "--make-questions, or --questions FILE",
}
SWITCHES = {
    "public": "let anyone read and join; a new tournament is otherwise private",
    "dry-run": "show how the files are read, and store nothing",
    "skip-invalid": "leave out the forecasts in bad cells",
    "keep-open": "leave open the questions that come with forecasts and no closing time",
    "make-questions": "with no questions file, make questions from the headers",
}


class Command(CandorCommand):
    help = "Import questions and forecasts (CSV or xlsx) or an archive, creating the tournament if need be."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("--questions", metavar="FILE", help="a question a row")
        parser.add_argument("--forecasts", metavar="FILE", help="long or wide")
        parser.add_argument("--archive", metavar="ZIP", help="made by export_tournament, or downloaded")
        for name, meaning in SWITCHES.items():
            parser.add_argument(f"--{name}", action="store_true", help=meaning)
        parser.add_argument("--title", default="")
        parser.add_argument("--time-zone", default="", help="the tournament's, such as Europe/Paris")
        parser.add_argument("--loss", metavar="NAME", default="")
        parser.add_argument("--skips", choices=[rule.value for rule in Skips], default="")
        parser.add_argument(
            "--timing", choices=Timing.values, default="", help="for new questions that have none"
        )
        parser.add_argument("--scale", choices=SCALES, type=lambda text: text.rstrip("s"))
        parser.add_argument("--dates", choices=["dmy", "mdy"], default="")
        parser.add_argument("--question-dates", choices=["dmy", "mdy"], help="if not the same as --dates")
        parser.add_argument("--number-from", metavar="N", type=int, help="for rows that name nobody")
        parser.add_argument(
            "--map",
            metavar="FIELD=COLUMN",
            action="append",
            default=[],
            help="name the column of a field or of a question's key, or ignore=COLUMN; repeat as needed",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        files = {
            kind: _read(options[kind]) for kind in ("questions", "forecasts", "archive") if options[kind]
        }
        if "archive" in files and len(files) > 1:
            raise CommandError("Give spreadsheets or --archive, not both.")
        job = Import(options["slug"], files, _options(options), COMMAND_LINE)
        report = job.preview() if options["dry_run"] else _run(job)
        self.stdout.write(
            "\n".join(_account(report) if files else ["No file was given, so only the settings apply."])
        )
        if not report.allows(job.options.skip_invalid):
            raise CommandError(
                "\n".join(["Nothing was imported.", *_faults(report, job.options.skip_invalid)])
            )
        if report.bad_cell_count:
            self.stdout.write(
                "\n".join([f"Left out {counted(report.bad_cell_count, 'bad cell')}:", *_bad_cells(report)])
            )
        if options["dry_run"]:
            self.stdout.write("This was a dry run: nothing was stored.")
        else:
            self.stdout.write(
                f"Imported into /t/{job.slug}/." if report.changes_anything else "Nothing was new."
            )


def _read(name: str) -> File:
    path = Path(name)
    try:
        COMMAND_LINE.check_size(path.name, path.stat().st_size)
        return File(path.name, path.read_bytes())
    except OSError as error:
        raise CommandError(f"Cannot read {name}: {error.strerror}.") from None
    except UnreadableFile as error:
        raise CommandError(str(error)) from None


def _options(given: dict[str, Any]) -> Options:
    pairs = [
        (field.strip(), column.strip()) for field, _, column in (each.partition("=") for each in given["map"])
    ]
    if not all(field and column for field, column in pairs):
        raise CommandError("Write --map as FIELD=COLUMN, for example --map participant=Nickname.")
    if given["number_from"] is not None and given["number_from"] < 1:
        raise CommandError("--number-from must be 1 or more.")
    chosen = {name: given[name] for name in Options.__dataclass_fields__ if given.get(name)}
    return Options(**{"question_dates": given["dates"], **chosen, "mapping": pairs})


def _run(job: Import) -> Report:
    with tqdm(
        desc="Importing", unit=" forecasts", unit_scale=True, delay=1, leave=False, disable=None
    ) as bar:

        def progress(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        return job.run(None, progress)


def _account(report: Report) -> Iterator[str]:
    for reading in report.readings.values():
        yield f"{reading.name}: {counted(reading.rows, 'row')}, {reading.layout}"
        yield from (
            f"  {' '.join(use.header.split())} -> {use.meaning}" for use in reading.columns if use.role
        )
        if reading.ignored:
            yield f"  Ignored columns: {', '.join(reading.ignored)}"
    yield from (f"{title}: {fact}" for title, fact in report.facts.items())
    yield from report.notes


def _faults(report: Report, skip_invalid: bool) -> Iterator[str]:
    yield from (f"{doubt.message} Use {FLAGS[doubt.option]}." for doubt in report.doubts)
    yield from map(str, report.errors)
    if report.bad_cell_count and not skip_invalid:
        yield from _bad_cells(report)
        yield "To leave these cells out and import the rest, use --skip-invalid."


def _bad_cells(report: Report) -> Iterator[str]:
    yield from map(str, report.bad_cells)
    if report.unlisted:
        yield f"… and {report.unlisted:,} more."
