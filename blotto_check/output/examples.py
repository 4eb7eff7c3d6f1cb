"""Small inputs that show a mistake, under the published rules or a course's own."""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, islice, takewhile
from typing import TypeVar

from blotto_check.mistakes.course import reworded, usual_variants
from blotto_check.mistakes.hypothesis import Hypothesis
from blotto_check.mistakes.model import Mistake, Model
from blotto_check.output.diagnosis import Diagnosis, budget_for, population_of, replayed
from blotto_check.output.random_runs import RandomRuns, has_ties
from blotto_check.output.replay import OutputToMatch, PreparedRun
from blotto_core.course_ga.engine import Run
from blotto_core.errors import BlottoError
from blotto_core.formats.exports import command_of
from blotto_core.formats.text import format_number
from blotto_core.formats.transcript import Transcript
from blotto_core.roster import Entry
from blotto_core.rules import PUBLISHED, Course

_RUNS_SEARCHED = 300
T = TypeVar("T")


def is_strictly_valid(run: Run) -> bool:
    """Whether the assignment itself allows the run: it also wants N < size in -x."""
    try:
        return bool(run.entries) and all(entry.rows for entry in run.entries) and not run.notes
    except BlottoError:
        return False


def _spliced(items: Sequence[T], position: int, *new: T) -> tuple[T, ...]:
    return (*items[:position], *new, *items[position + 1 :])


def _smaller(run: Run) -> Iterator[Run]:
    for position, operation in reversed(list(enumerate(run.operations))):
        yield replace(run, operations=_spliced(run.operations, position))
        if operation.count > 1:
            fewer = replace(operation, count=operation.count - 1)
            yield replace(run, operations=_spliced(run.operations, position, fewer))
    for position in reversed(range(len(run.entries))):
        yield replace(run, entries=_spliced(run.entries, position))
    for position, entry in enumerate(run.entries):
        simpler = [replace(entry, rows=_spliced(entry.rows, row)) for row in range(len(entry.rows))]
        simpler += [
            replace(entry, rows=_spliced(entry.rows, row, (allocation, 1.0)))
            for row, (allocation, weight) in enumerate(entry.rows)
            if weight != 1
        ]
        for each in simpler:
            yield replace(run, entries=_spliced(run.entries, position, each))


def shrink(run: Run, fails: Callable[[Run], bool]) -> Run:
    """A failing run from which no one operation, file or row can be taken."""
    while smaller := next(filter(fails, filter(is_strictly_valid, _smaller(run))), None):
        run = smaller
    return run


def file_text(entry: Entry) -> str:
    """A whole weight has no point, so that a program that reads it as an int gets further."""
    lines = (" ".join([format_number(weight), *map(str, counts)]) for counts, weight in entry.rows)
    return "\n".join(lines) + ("\n" if entry.final_newline else "")


def fitted(
    arguments: Sequence[str], texts: Sequence[str], course: Course
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """A command and its files, with as many battlefields as the course's lists are for.

    It works on text, so that an invalid input keeps its fault.
    """
    values = list(takewhile(str.isdecimal, arguments))
    wanted = course.battle.battlefields if values else None
    if not wanted:
        return tuple(arguments), tuple(texts)

    def fitted_line(line: re.Match[str]) -> str:
        weight, *counts = line[0].split()
        if len(counts) == len(values) > wanted and all(map(str.isdecimal, counts)):
            counts[wanted - 1 :] = [str(sum(map(int, counts[wanted - 1 :])))]
        return " ".join([weight, *counts, *["0"] * (wanted - len(values))])

    words = (*[*values, *["1"] * wanted][:wanted], *arguments[len(values) :])
    return words, tuple(re.sub(r"\S+( \S+)*", fitted_line, text) for text in texts)


def shows(model: Model, run: Run) -> bool:
    """Whether a program with this model cannot print our output, whatever its order of ties."""
    prepared = PreparedRun(run)
    ours = Transcript(tuple(population_of(prepared, prepared.correct) or ()))
    result = replayed((prepared, OutputToMatch(ours)), model, budget_for(prepared))
    return not (result.found or result.budget_spent)


@lru_cache(maxsize=256)
def under_course(mistake: Mistake, course: Course) -> Mistake:
    """A mistake with the words and the example that are right under a course's rules."""
    if course == PUBLISHED:
        return mistake
    words, files = fitted(mistake.command.split(), mistake.files, course)
    mistake, variant = reworded(mistake, course), usual_variants(course).get(mistake)
    mistake = replace(mistake, command=" ".join(words), files=files, course=course)
    model = Model(course, **variant.changes if variant else {})

    def fails(run: Run) -> bool:
        return shows(model, run) and not has_ties(PreparedRun(run))

    others = islice(RandomRuns(random.Random(0), course).of_every_kind(), _RUNS_SEARCHED)
    if not (run := next(filter(fails, chain([mistake.example], others)), None)):
        return mistake
    run = shrink(run, fails)
    command = " ".join(command_of(run).arguments)
    return replace(mistake, command=command, files=tuple(map(file_text, run.entries)))


def diagnosis_of(hypotheses: Sequence[Hypothesis], complete: bool, course: Course) -> Diagnosis:
    """What `fitting_hypotheses` found, in the course's words."""
    groups = (tuple(under_course(each, course) for each in found.mistakes) for found in hypotheses)
    return Diagnosis(tuple(groups), complete)
