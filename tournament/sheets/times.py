"""Times as people and forms write them, with the order of day and month decided once for a file."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo

import numpy as np
from numpy.typing import NDArray

from scoring.timeline import NO_TIME
from tournament.clock import EPOCH, clocks_change_around, from_micros, to_micros
from tournament.sheets.report import Doubt, Report, cite
from tournament.sheets.table import Column, Table
from tournament.sheets.table.cells import is_blank
from tournament.text import fold

Times = NDArray[np.int64]  # Microseconds since 1970, NO_TIME or UNREADABLE.

UNREADABLE = np.iinfo(np.int64).max
HOUR = 3_600_000_000
SAY_WHICH_HOUR = (
    "The clocks went back, so this time came twice. Add its offset, as in 2030-10-27 01:30 +01:00."
)
ORDERS = {"dmy": "day first", "mdy": "month first"}
MONTHS = "january february march april may june july august september october november december"
WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
STAMP = re.compile(
    r"(?P<date>.+?)(?:(?:t|,? (?:at |klo )?)(?P<hour>\d\d?)(?=:|\.\d\d| ?[ap]\.? ?m)(?:[:.](?P<minute>\d\d))?"
    r"(?:[:.](?P<second>\d\d(?:[.,]\d+)?))? ?(?:(?P<half>[ap])\.? ?m\.?)? ?(?P<zone>[a-z+-].*)?)?"
)
OFFSET = re.compile(r"(?:utc|gmt|z)? ?(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?")
# Google Forms ends a time with one of these.
ZONES: dict[str, float] = {"est": -5, "edt": -4, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
ZONES |= {"cet": 1, "cest": 2, "eet": 2, "eest": 3, "jst": 9, "aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13}
ZONES |= {"adt": -3, "akst": -9, "akdt": -8, "hst": -10, "msk": 3, "sgt": 8, "hkt": 8, "kst": 9, "awst": 8}
ZONES |= {"wet": 0, "west": 1, "mez": 1, "mesz": 2, "oez": 2, "oesz": 3}
ZONES |= {"acst": 9.5, "acdt": 10.5, "nst": -3.5, "ndt": -2.5}
# These have several meanings, so are understood only as the name of the tournament's own zone.
SHARED_ZONES = {
    "cst": "America/Chicago or Asia/Shanghai",
    "ast": "America/Halifax or America/Puerto_Rico",
    "bst": "Europe/London",
    "ist": "Asia/Kolkata, Europe/Dublin or Asia/Jerusalem",
}


def read_time(text: str, order: str, zone: tzinfo) -> datetime | None:
    """
    >>> print(read_time("3/4/30 2:05 PM GMT+1", "mdy", UTC))
    2030-03-04 14:05:00+01:00
    """
    with suppress(ValueError, OverflowError):
        moment = _iso(text) or _serial(text) or _written(fold(text), order, zone)
        if 1900 < moment.year < 3000:
            return moment if moment.tzinfo else moment.replace(tzinfo=zone)
    return None


def advice_on(text: str) -> str:
    """What to do about a time that cannot be read."""
    name = fold(text).rpartition(" ")[2]
    if name in SHARED_ZONES:
        return (
            f"Several time zones are called {name.upper()}. Set the tournament's time zone to the one that "
            f"is meant, such as {SHARED_ZONES[name]}."
        )
    return "This is not a date that can be read. Write it like 2030-01-31 14:00, or 2030-01-31 14:00 +01:00."


def _iso(text: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.fromisoformat(text) if text[4:5] == "-" or len(text) == 8 else None
    return None


def _serial(text: str) -> datetime | None:
    """A spreadsheet's count of days, or Unix time in seconds or milliseconds."""
    if re.fullmatch(r"[2-7]\d{4}([.,]\d+)?", text):
        return datetime(1899, 12, 30) + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))
    if re.fullmatch(r"\d{10}(\.\d+|\d{3})?", text):
        return EPOCH + timedelta(seconds=float(f"{text[:10]}.{text[10:].lstrip('.')}"))
    return None


def _written(text: str, order: str, zone: tzinfo) -> datetime:
    stamp = STAMP.fullmatch(WEEKDAY.sub("", text)) if len(text) < 80 else None
    if stamp is None or (stamp["half"] and int(stamp["hour"]) > 12):
        raise ValueError(text)
    hour = int(stamp["hour"] or 0)
    if stamp["half"]:
        hour = hour % 12 + 12 * (stamp["half"] == "p")
    moment = datetime(*_date(stamp["date"], order), hour, int(stamp["minute"] or 0))
    moment += timedelta(seconds=float((stamp["second"] or "0").replace(",", ".")))
    return moment.replace(tzinfo=_zone(stamp["zone"], moment, zone)) if stamp["zone"] else moment


def _date(text: str, order: str) -> tuple[int, int, int]:
    parts = re.split(r"[ ,./-]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b( of)?", "", text).strip(" ,."))
    named = [part for part in parts if part.isalpha()]
    if len(parts[0]) == 4 and parts[0].isdigit():
        year, month, day = parts
    elif parts[0] in named or (order == "mdy" and not named):
        month, day, year = parts
    else:
        day, month, year = parts
    if len(year) not in (2, 4):
        raise ValueError(text)
    if len(month) >= 3:
        month = str([name[: len(month)] for name in MONTHS.split()].index(month) + 1)
    return int(year) + (0 if len(year) == 4 else 2000 if int(year) < 70 else 1900), int(month), int(day)


def _zone(name: str, moment: datetime, own: tzinfo) -> tzinfo:
    if offset := OFFSET.fullmatch(name):
        ahead = timedelta(hours=int(offset["hours"] or 0), minutes=int(offset["minutes"] or 0))
        return timezone(-ahead if offset["sign"] == "-" else ahead)
    for local in (moment.replace(tzinfo=own), moment.replace(tzinfo=own, fold=1)):
        if name == (local.tzname() or "").lower():
            return timezone(local.utcoffset() or timedelta())
    if name not in ZONES:
        raise ValueError(name)
    return timezone(timedelta(hours=ZONES[name]))


def read_times(
    table: Table,
    columns: Sequence[Column],
    *,
    zone: tzinfo,
    order: str,
    option: str,
    report: Report,
    matters: Callable[[Times, Times], bool] = lambda one, other: True,
) -> Times:
    """A row of times for each of `columns`. Unless `order` is given, the file must show it."""
    readings = np.array([_both_ways(column, zone)[:, column.codes] for column in columns])
    dmy, mdy = readings[:, 0], readings[:, 1]
    if np.array_equal(dmy, mdy):
        return dmy

    def example(cells: NDArray[np.bool_]) -> str:
        column, row = np.argwhere(cells)[0]
        return cite(table, row, columns[column])

    only_dmy, only_mdy = (dmy != mdy) & (mdy == UNREADABLE), (dmy != mdy) & (dmy == UNREADABLE)
    doubt = ""
    if order:
        report.facts[f"Dates in {table.name}"] = f"{ORDERS[order]}, as chosen"
    elif only_dmy.any() and only_mdy.any():
        doubt = f"has the day first ({example(only_dmy)}) and the month first ({example(only_mdy)})"
    elif only_dmy.any() or only_mdy.any():
        order = "dmy" if only_dmy.any() else "mdy"
        report.facts[f"Dates in {table.name}"] = f"{ORDERS[order]}, because of {example(only_dmy | only_mdy)}"
    elif matters(dmy, mdy):
        doubt = f"has dates that could have the day or the month first, such as {example(dmy != mdy)}"
    else:
        order = "dmy" if dmy.max() <= to_micros(datetime.now(UTC)) else "mdy"
        report.facts[f"Dates in {table.name}"] = f"taken as {ORDERS[order]}; either order scores the same"
    if doubt:
        report.doubts.append(Doubt(option, f"{table.name} {doubt}. Say which comes first."))
        return np.where(dmy == mdy, dmy, NO_TIME)  # So that no other problem comes of a wrong guess.
    return dmy if order == "dmy" else mdy


def in_repeated_hour(column: Column, times: Times, zone: tzinfo) -> NDArray[np.bool_]:
    """The rows that name no zone, at a time that the clocks show twice as they go back."""
    is_read = (times != NO_TIME) & (times != UNREADABLE)
    quarters = times // (HOUR // 4)
    twice = [
        quarter
        for quarter in np.unique(quarters[is_read]).tolist()
        if clocks_change_around(from_micros(quarter * (HOUR // 4)).astimezone(zone))
    ]
    found = np.isin(quarters, twice)
    for row in np.flatnonzero(found):
        moment = read_time(column[row], "dmy", zone) or read_time(column[row], "mdy", zone)
        found[row] = moment is not None and moment.tzinfo is zone
    return found


def _both_ways(column: Column, zone: tzinfo) -> Times:
    def read(text: str, order: str) -> int:
        moment = read_time(text, order, zone)
        return to_micros(moment) if moment else NO_TIME if is_blank(text) else UNREADABLE

    dmy = [read(text, "dmy") for text in column.values]
    mdy = [
        time if text[:4].isdigit() else read(text, "mdy")
        for text, time in zip(column.values, dmy, strict=True)
    ]
    return np.array([dmy, mdy], dtype=np.int64).reshape(2, -1)
