"""Rows that one person sent, and which of them came last."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum

from dateutil import parser

from blotto_core.formats.sheet import SheetRow, is_date
from blotto_core.importing.headings import words
from blotto_core.importing.table import Table

_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.\w+")
_STUDENT_ID = re.compile(
    r"(^|^sis |\byour )id\b|\b(student|user|login|net) ?(id|number|no)\b|\buser ?name\b"
)
_SOMEONE_ELSE = re.compile(r"\b(partner|teacher|instructor|tutor|ta)\b")
_NOBODY = re.compile(r"anon.*|n/?a|none|null|unknown|guest|[\W0]*")
_ATTEMPT = re.compile(r"attempt( number| no)?")
_DAY_AND_MONTH = re.compile(r"([0-9]{1,2})[-/.]([0-9]{1,2})[-/.]")


class Keep(StrEnum):
    """Which of one person's rows play."""

    ALL = "all"
    LATEST = "latest"
    FIRST = "first"


@dataclass(frozen=True)
class Sender:
    """Who sent a row, and when."""

    identities: tuple[tuple[str, str], ...] = ()
    """Pairs such as ("e-mail address", "b@example.org")."""
    attempt: int | None = None
    times: tuple[str, ...] = ()
    day_first: tuple[bool, ...] = (False,)
    """The ways to read 01/02 that the sheet's other dates allow."""


def _identities(table: Table, name_column: int | None) -> Iterator[tuple[int, str, str]]:
    """Each column that says who sent a row, what it holds, and the pattern of a real one."""
    names = len(set(table.cells(name_column))) if name_column is not None else 0
    for column in range(table.width):
        cells, heading = table.cells(column), words(table.heading(column))
        real = [cell for cell in cells if not _NOBODY.fullmatch(cell.lower())]
        # An address that many names share is a teacher's, and not a player's.
        is_shared = 2 * (len(set(real)) + len(cells) - len(real)) <= names > 2
        if is_shared or _SOMEONE_ELSE.search(heading):
            continue
        if any(_EMAIL.fullmatch(cell[:300]) for cell in real):
            yield column, "e-mail address", _EMAIL.pattern
        elif _STUDENT_ID.search(heading):
            # Where ids have digits, a word such as "forgot" is none.
            numbered = sum(any(map(str.isdigit, cell)) for cell in set(cells))
            yield column, "student id", r".*\d.*" if 2 * numbered > len(set(cells)) else ".+"


def senders(table: Table, name_column: int | None, source: str) -> Iterator[Sender]:
    """One for each row of the body."""
    everything = range(table.width)
    identities = list(_identities(table, name_column))
    attempts = [c for c in everything if _ATTEMPT.fullmatch(words(table.heading(c)))]
    # The time of finishing stands after the time of starting.
    times = [c for c in reversed(everything) if all(map(is_date, filter(None, table.cells(c))))]
    times = [column for column in times if any(table.cells(column))]
    dates = [m for row in table.body for c in times if (m := _DAY_AND_MONTH.match(row.cell(c)))]
    day_first = tuple(
        way for way in (False, True) if all(int(date[2 if way else 1]) <= 12 for date in dates)
    )

    def known_as(row: SheetRow) -> Iterator[tuple[str, str]]:
        for column, kind, pattern in identities:
            cell = row.cell(column).lower()[:300]
            if re.fullmatch(pattern, cell) and not _NOBODY.fullmatch(cell):
                # Another file, or column, may count its own rows under the same heading.
                yield kind, f"{source} {column} {cell}" if kind == "student id" else cell

    for row in table.body:
        attempt = next(
            (int(a) for a in map(row.cell, attempts) if re.fullmatch("[0-9]{1,9}", a)), None
        )
        yield Sender(
            tuple(known_as(row)), attempt, tuple(map(row.cell, times)), day_first or (False,)
        )


def _timestamp(text: str, day_first: bool) -> float | None:
    with suppress(ValueError, ArithmeticError, OSError):
        day_first = day_first and bool(_DAY_AND_MONTH.match(text))
        moment = parser.parse(text, dayfirst=day_first, tzinfos=lambda _, offset: offset or 0)
        return float(moment.timestamp())
    return None


def _in_time_order(group: Sequence[Sender]) -> tuple[list[int], str]:
    """Positions from first to latest, and the evidence. Dates count only if they read one way."""
    positions = range(len(group))
    attempts = [each.attempt or 0 for each in group]
    if all(attempts) and len(set(attempts)) == len(group):
        return sorted(positions, key=attempts.__getitem__), "attempt number"
    for times in zip(*(each.times for each in group), strict=False):
        orders = set()
        for way in (0, -1):
            read = [
                _timestamp(t, each.day_first[way]) for t, each in zip(times, group, strict=True)
            ]
            moments = [moment for moment in read if moment is not None]
            known = len(moments) == len(group) and len(set(moments)) > 1
            orders.add(tuple(sorted(positions, key=moments.__getitem__)) if known else ())
        if len(orders) == 1 and (order := orders.pop()):
            return list(order), "time"
    return list(positions), "position in the sheet"


def repeated_senders(rows: Sequence[Sender]) -> Iterator[tuple[list[int], str, str]]:
    """For each person with several rows: those in order, what they share, and what orders them."""
    owners: dict[tuple[str, str], int] = {}
    groups: dict[int, list[int]] = {}
    shared: dict[int, str] = {}
    for position, sender in enumerate(rows):
        owner = position
        if seen := next((each for each in sender.identities if each in owners), None):
            owner = owners[seen]
            shared[owner] = seen[0]
        groups.setdefault(owner, []).append(position)
        for identity in sender.identities:
            owners.setdefault(identity, owner)
    for owner, what in sorted(shared.items()):
        order, evidence = _in_time_order([rows[position] for position in groups[owner]])
        yield [groups[owner][n] for n in order], what, evidence
