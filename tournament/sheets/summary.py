"""What a plan will do, in words for the preview and for the public log."""

from tournament.actions.imports import Plan
from tournament.models import State, Visibility
from tournament.sheets.report import Report, counted, shorten, some

HEADLINES = ("Questions", "Outcomes", "Participants", "Forecasts", "Late")


def describe_plan(plan: Plan, has_times: bool, report: Report) -> None:
    plan.summary = _summary(plan)
    _describe_questions(plan, report)
    if has_times or any(each.opens or each.closes for each in plan.questions):
        report.facts["Time zone"] = f"{plan.tournament.time_zone}, for any time that does not name its own"
    if plan.participants:
        is_private = plan.tournament.visibility == Visibility.PRIVATE
        report.facts["Seen by"] = (
            f"{'members only, as the tournament is private' if is_private else 'anyone'}: "
            "public names, groups, and forecasts on closed questions"
        )
    report.facts = {title: report.facts[title] for title in HEADLINES if title in report.facts} | report.facts


def _describe_questions(plan: Plan, report: Report) -> None:
    new = sum(not question.pk for question in plan.questions)
    annulled = sum(decision.outcome is None for decision in plan.decisions)
    counts = {
        "new": new,
        "changed": len(plan.questions) - new,
        "to resolve": len(plan.decisions) - annulled,
        "to annul": annulled,
        "to close, so that nobody answers with hindsight": len(plan.closing),
    }
    parts = [f"{count:,} {what}" for what, count in counts.items() if count]
    if parts:
        report.facts["Questions"] = "; ".join(parts)
    if outcomes := [
        f"{each.outcome or 'Annulled'} for “{shorten(each.question.text, 50)}”" for each in plan.decisions
    ]:
        report.facts["Outcomes"] = some(outcomes)
    report.closes_questions = bool(plan.closing)


def _summary(plan: Plan) -> str:
    """The line for the public log. It leaves out the file's name, which may hold a person's."""
    counts = {
        "question": sum(not question.pk for question in plan.questions),
        "question edit": sum(bool(question.pk) for question in plan.questions),
        "outcome": len(plan.decisions),
        "participant": sum(not entry.pk for entry in plan.participants),
        "participant edit": len(plan.updated),
        "forecast": plan.forecast_count,
    }
    parts = ", ".join(counted(count, noun) for noun, count in counts.items() if count)
    over = (State.CLOSED, State.RESOLVED)
    after = sum(
        len(rows.times) for question, rows in plan.forecasts if question.pk and question.state in over
    )
    hindsight = f" Forecasts added to questions that had already closed: {after:,}." if after else ""
    return f"From a spreadsheet: {parts}.{hindsight}" if parts else ""
