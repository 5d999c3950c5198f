"""The people and forecasts of a file, set against those that the tournament has."""

from dataclasses import replace

import numpy as np

from scoring.timeline import Forecasts
from tournament.actions.departures import Departed
from tournament.actions.imports import DETAILS, Plan
from tournament.actions.participants import name_apart
from tournament.models import Forecast, Participant
from tournament.sheets.forecasts.people import Person, match_entries
from tournament.sheets.forecasts.repeats import count_outranked, unseen
from tournament.sheets.forecasts.responses import Responses
from tournament.sheets.options import Options
from tournament.sheets.questions.merging import Draft
from tournament.sheets.report import Doubt, Report, counted, shorten, some
from tournament.sheets.table import Indices
from tournament.text import fold

LENGTHS = {name: getattr(Participant, name).field.max_length for name in DETAILS}


def add_responses(
    plan: Plan, drafts: dict[str, Draft], responses: Responses, options: Options, report: Report
) -> None:
    places = _add_people(plan, responses, report)
    kept = {key: rows[places[rows.participants] >= 0] for key, rows in responses.forecasts.items()}
    responses = replace(responses, forecasts={key: rows for key, rows in kept.items() if len(rows.times)})
    ids = np.array([entry.pk or -1 - place for place, entry in enumerate(plan.participants)], dtype=np.int64)
    by_id, outranked = np.argsort(ids), 0
    for key, forecasts in responses.forecasts.items():
        question = drafts[key].question
        rows = replace(forecasts, participants=ids[places[forecasts.participants]])
        if question.forecast_count:
            read, stored = rows, Forecast.objects.arrays(question)
            rows = unseen(read, stored)
            outranked += count_outranked(rows, read, stored)
        if len(rows.times):
            people = by_id[np.searchsorted(ids, rows.participants, sorter=by_id)]
            plan.forecasts.append((question, replace(rows, participants=people)))
    if outranked:
        report.notes.append(
            f"{counted(outranked, 'forecast')} will not replace what is stored, because its author has a "
            "later one. A correction needs the time of the forecast that it corrects."
        )
    if not options.number_from and not report.doubts:
        _check_numbering(plan, responses, places, report)
    if responses.forecasts and not report.doubts:
        _describe(plan, {key: (drafts[key], rows) for key, rows in responses.forecasts.items()}, report)


def _check_numbering(plan: Plan, responses: Responses, places: Indices, report: Report) -> None:
    """A row that names nobody is known by its number, but the third row of another file is someone else."""
    read, added = np.zeros((2, len(plan.participants)), dtype=int)
    for forecasts in responses.forecasts.values():
        np.add.at(read, places[forecasts.participants], 1)
    for _question, forecasts in plan.forecasts:
        np.add.at(added, forecasts.participants, 1)
    changed = [
        plan.participants[place].name
        for person, place in zip(responses.people, places, strict=True)
        if person.is_nameless
        and place >= 0
        and plan.participants[place].pk
        and 2 * added[place] > read[place]
    ]
    if changed:
        keys = plan.tournament.participants.filter(import_key__startswith="row:").values_list(
            "import_key", flat=True
        )
        following = 1 + max(int(key.removeprefix("row:")) for key in keys)
        departed = Departed(plan.tournament)
        while departed.includes([f"row:{following}"]):
            following += 1
        message = (
            f"Rows that name nobody are known by their numbers, and these differ from what is stored: "
            f"{some(changed, 3)}. If they are new people, number the rows from {following}; if the same "
            "people in the same order, from 1. If rows were deleted or sorted, put them back first."
        )
        report.doubts.append(Doubt("number_from", message))


def _add_people(plan: Plan, responses: Responses, report: Report) -> Indices:
    """Returns each person's place in `plan.participants`, or -1 if they are left out."""
    entries = plan.tournament.participants.in_bulk() if plan.tournament.pk else {}
    matches = match_entries(
        responses.people, {pk: (each.import_key, _known(each)) for pk, each in entries.items()}
    )
    is_active = np.zeros(len(matches), dtype=bool)
    for forecasts in responses.forecasts.values():
        is_active[forecasts.participants] = True
    places = np.full(len(matches), -1)
    departed, left_out = Departed(plan.tournament), []
    for index, (person, match) in enumerate(zip(responses.people, matches, strict=True)):
        if not match and departed.includes(person.keys):
            left_out.append(f"row {responses.first_rows[index]}")
        elif is_active[index] or not person.is_nameless:
            places[index] = len(plan.participants)
            entry = entries[match] if match else _newcomer(plan, person)
            plan.participants.append(entry)
            if _complete(entry, person) and entry.pk:
                plan.updated.append(entry)
    if left_out:
        report.facts["Left out"] = (
            f"{counted(len(left_out), 'person', 'people')} whose account was deleted ({some(left_out)}). "
            "If this is a namesake, give the row an address or another name."
        )
    new = [entry for entry in plan.participants if not entry.pk]
    wanted = [entry.name for entry in new]
    name_apart(new, {entry.folded_name for entry in entries.values()})
    if namesakes := [
        entry.name for entry, name in zip(new, wanted, strict=True) if name and name != entry.name
    ]:
        report.notes.append(f"Someone else has the same name, so these are entered apart: {some(namesakes)}.")
    if plan.participants:
        names = some([shorten(entry.name, 30) for entry in plan.participants])
        report.facts["Participants"] = (
            f"{len(plan.participants):,}, {_new(len(new), len(plan.participants))}: {names}"
        )
    return places


def _known(entry: Participant) -> Person:
    # An account's owner chooses its public name, so that name is no evidence of who they are.
    name, real_name = ("", "") if entry.user_id else (entry.name, entry.real_name)
    return Person(name, real_name, entry.email, entry.student_id)


def _newcomer(plan: Plan, person: Person) -> Participant:
    name = f"Forecaster {person.row}" if person.is_nameless else person.name if fold(person.name) else ""
    return Participant(tournament=plan.tournament, name=name, import_key=person.keys[0])


def _complete(entry: Participant, person: Person) -> bool:
    """Fill in the details that the entry lacks; those it has may have been corrected since."""
    missing = [name for name in DETAILS if getattr(person, name) and not getattr(entry, name)]
    for name in missing:
        setattr(entry, name, getattr(person, name)[: LENGTHS[name]])
    return bool(missing)


def _describe(plan: Plan, read: dict[str, tuple[Draft, Forecasts]], report: Report) -> None:
    total = withdrawals = normalised = lifted = 0
    late = {}
    for key, (draft, rows) in read.items():
        reports = rows.reports[~np.isnan(rows.reports[:, 0])]
        total += len(rows.times)
        withdrawals += len(rows.times) - len(reports)
        normalised += int((abs(reports.sum(axis=1) - 1) > 1e-9).sum())
        lifted += int((reports.min(axis=1) < float(plan.loss.floor) * (1 - 1e-12)).sum())
        if (cutoff := draft.target.cutoff) is not None and (count := int((rows.times >= cutoff).sum())):
            late[key] = count
    report.facts["Forecasts"] = (
        f"{total:,} on {counted(len(read), 'question')}, {_new(plan.forecast_count, total)}"
    )
    if any(read[key][0].question.closed_at and not read[key][0].question.resolution for key in late):
        report.notes.append(
            "Some forecasts are late because their question was closed by hand or by an earlier import. "
            "For them to count, reopen it in the admin; its forecasts have been visible meanwhile."
        )
    on = some([f"{key} ({count:,})" for key, count in late.items()])
    for title, count, meaning in [
        ("Withdrawals", withdrawals, "each ends that person's forecast"),
        ("Late", sum(late.values()), f"made at or after the cutoff, so kept but not scored, on {on}"),
        ("Normalised", normalised, "a little off 100%, and scaled to it when scored"),
        ("Lifted", lifted, "below the loss's floor, and raised to it when scored"),
    ]:
        if count:
            report.facts[title] = f"{count:,}: {meaning}"


def _new(count: int, total: int) -> str:
    return f"{'none' if not count else 'all' if count == total else format(count, ',')} new"
