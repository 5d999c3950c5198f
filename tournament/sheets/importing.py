"""An import from start to finish, for the admin and the command line alike."""

from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from scoring.models import DEFAULT_LOSS, Board, Loss
from scoring.timeline import NO_TIME
from tournament.actions.imports import Overtaken, Plan, Progress, carry_out
from tournament.models import Tournament, User, Visibility
from tournament.sheets import restoring
from tournament.sheets.columns import (
    FORECAST_HEADERS,
    QUESTION_FIELDS,
    QUESTION_HEADERS,
    check_mapping,
    chosen_roles,
    describe,
    meanings_of,
    plain,
)
from tournament.sheets.forecasts.entries import add_responses
from tournament.sheets.forecasts.layout import Layout, lay_out, without_summaries
from tournament.sheets.forecasts.proposing import propose_questions
from tournament.sheets.forecasts.responses import Responses, count_forecasts, read_forecasts
from tournament.sheets.kinds import holds_questions, holds_responses
from tournament.sheets.limits import Limits, UnreadableFile
from tournament.sheets.options import Options
from tournament.sheets.questions.finder import Finder
from tournament.sheets.questions.merging import Draft, add_questions, merge
from tournament.sheets.questions.rows import QuestionRow, has_texts, read_questions
from tournament.sheets.report import Doubt, Report, counted, shorten, some
from tournament.sheets.summary import describe_plan
from tournament.sheets.table import Table, read_table

ATTEMPTS = 3


@dataclass(frozen=True)
class File:
    name: str
    content: bytes


@dataclass(frozen=True)
class Import:
    slug: str
    files: dict[str, File]  # Under "questions" and "forecasts", or "archive".
    options: Options
    limits: Limits

    def preview(self) -> Report:
        return self._plan()[1]

    def run(self, actor: User | None, progress: Progress = lambda done, total: None) -> Report:
        """Import the files if the report allows it. The slow part, reading, holds no lock."""
        for _attempt in range(ATTEMPTS):
            plan, report = self._plan()
            try:
                if report.allows(self.options.skip_invalid) and plan.changes_anything:
                    carry_out(plan, actor, progress)
            except Overtaken:
                continue
            return report
        raise ValidationError(
            _("The tournament kept changing during the import. Nothing was stored; try again.")
        )

    def _plan(self) -> tuple[Plan, Report]:
        plan, report = _begin(self.slug), Report()
        try:
            if archive := self.files.get("archive"):
                restoring.add_archive(plan, archive.content, archive.name, self.limits, report)
                _apply_options(plan, self.options)
            else:
                _apply_options(plan, self.options)
                self._add_tables(plan, report)
            plan.require_proper_loss()
        except UnreadableFile as error:
            report.refuse([str(error)])
        except ValidationError as error:
            report.refuse(error.messages)
        report.changes_anything, report.summary = plan.changes_anything, plan.summary
        report.bad_cells.sort(key=lambda problem: problem.row or 0)
        return plan, report

    def _add_tables(self, plan: Plan, report: Report) -> None:
        tournament = plan.tournament
        stored = tournament.questions.select_related("resolution") if tournament.pk else ()
        drafts = {question.key: Draft(question, question) for question in stored}
        if "questions" in self.files:
            self._read_questions(plan, drafts, report)
        responses = Responses()
        if "forecasts" in self.files and (drafts or "questions" not in self.files):
            responses = self._read_forecasts(plan, drafts, report)
        check_mapping(self.options.mapping, report)
        timed = {key: bool((rows.times != NO_TIME).any()) for key, rows in responses.forecasts.items()}
        if responses.forecasts or "forecasts" not in self.files:  # Or it would ask for timings needlessly.
            add_questions(plan, drafts, timed, self.options, report)
        if responses.people:
            add_responses(plan, drafts, responses, self.options, report)
        describe_plan(plan, any(timed.values()), report)

    def _read_questions(self, plan: Plan, drafts: dict[str, Draft], report: Report) -> None:
        file = self.files["questions"]
        table = read_table(file.content, file.name, recognises=_heads_questions, limits=self.limits)
        report.notes += [f"{file.name}: {note}" for note in table.notes]
        self.limits.check_questions(file.name, len(table))
        if not self._is_mapped(table, "questions") and holds_responses(table, _finder(drafts)):
            report.readings["questions"] = describe(
                table, "a question a row", {}, meanings_of(QUESTION_FIELDS)
            )
            raise UnreadableFile(
                f"{file.name} seems to hold people's forecasts, not a question a row. Import it as "
                "forecasts. If it does list questions, map the column of their keys or texts."
            )
        if "forecasts" in self.files and not drafts and not has_texts(table, self.options):
            # Only keys and outcomes, so the headers of the forecasts have to give the questions.
            proposed = self._proposals(self._forecasts_table(Finder([]), Report()), Finder([]))
            merge(plan, drafts, proposed, self.options, report)
        rows = read_questions(table, _finder(drafts).targets, self.options, plan.tournament.zone, report)
        merge(plan, drafts, rows, self.options, report)

    def _read_forecasts(self, plan: Plan, drafts: dict[str, Draft], report: Report) -> Responses:
        table = self._forecasts_table(_finder(drafts), report)
        if not self._is_mapped(table, "forecasts") and holds_questions(table, _finder(drafts)):
            lay_out(table, _finder(drafts), self.options, report)
            raise UnreadableFile(
                f"{table.name} seems to list questions or their outcomes, not people's forecasts. Import it "
                "as questions. If it does hold forecasts, map its columns."
            )
        proposed = [] if "questions" in self.files else self._proposals(table, _finder(drafts))
        if proposed:
            texts = some([f"“{shorten(row.given['question'], 40)}”" for row in proposed])
            report.offer = f"{counted(len(proposed), 'question')} can be made from {table.name}: {texts}."
        if self.options.make_questions:
            merge(plan, drafts, proposed, self.options, report)
        finder = _finder(drafts)
        layout = lay_out(table, finder, self.options, report)
        if proposed and not (finder.targets if layout.is_long else layout.slots):
            report.doubts.append(Doubt("make_questions", f"No question matches. {report.offer}"))
            return Responses()
        self.limits.check_forecasts(table.name, count_forecasts(table, layout))
        return read_forecasts(table, layout, finder, self.options, plan.tournament.zone, self.limits, report)

    def _is_mapped(self, table: Table, kind: str) -> bool:
        return bool(chosen_roles(table, kind, self.options.mapping, Report()))

    def _forecasts_table(self, finder: Finder, report: Report) -> Table:
        def recognises(header: str) -> bool:
            return plain(header) in FORECAST_HEADERS or finder.recognises(header)

        def check(table: Table) -> None:
            self.limits.check_forecasts(table.name, count_forecasts(table, self._glance(table, finder)))

        file = self.files["forecasts"]
        table = read_table(file.content, file.name, recognises=recognises, limits=self.limits, check=check)
        report.notes += [f"{file.name}: {note}" for note in table.notes]
        return table if self._glance(table, finder).is_long else without_summaries(table, report)

    def _proposals(self, table: Table, finder: Finder) -> list[QuestionRow]:
        return propose_questions(table, self._glance(table, finder), finder, self.limits)

    def _glance(self, table: Table, finder: Finder) -> Layout:
        """A layout that is not the last word, so is not reported."""
        return lay_out(table, finder, self.options, Report())


def _finder(drafts: dict[str, Draft]) -> Finder:
    return Finder([draft.target for draft in drafts.values()])


def _heads_questions(header: str) -> bool:
    return plain(header) in QUESTION_HEADERS


def _begin(slug: str) -> Plan:
    if tournament := Tournament.objects.select_related("board__loss").filter(slug=slug).first():
        board = tournament.board
        return Plan(tournament, board.loss, board.skips, board.coverage, board.version)
    tournament = Tournament(
        slug=slug, title=slug.replace("-", " ").capitalize(), visibility=Visibility.PRIVATE
    )
    return Plan(tournament, Loss.objects.get(name=DEFAULT_LOSS), Board().skips, Board().coverage)


def _apply_options(plan: Plan, options: Options) -> None:
    tournament = plan.tournament
    visibility = Visibility.PUBLIC if options.public else ""
    for name, value in {
        "title": options.title,
        "time_zone": options.time_zone,
        "visibility": visibility,
    }.items():
        if value and value != getattr(tournament, name):
            setattr(tournament, name, value)
            plan.has_new_details = True
    tournament.clean_fields(exclude=["board"])
    plan.skips = options.skips or plan.skips
    if options.loss:
        losses = {loss.name.lower(): loss for loss in Loss.objects.all()}
        if options.loss.lower() not in losses:
            raise ValidationError(
                f"There is no loss called “{options.loss}”. Choose from: {some([*losses], 20)}."
            )
        plan.loss = losses[options.loss.lower()]
