"""Judging one output of one run."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import pairwise

from blotto_core.check.diagnosis import Diagnosis, diagnose
from blotto_core.check.marks import Marked, mark_rows
from blotto_core.check.model import CORRECT
from blotto_core.check.replay import Allowance, Bench, Replay
from blotto_core.check.ties import Finding, Target, search_ties
from blotto_core.errors import BlottoError, counted
from blotto_core.formats.command import Run
from blotto_core.formats.transcript import Transcript
from blotto_core.game import format_allocation
from blotto_core.genetic.crossover import Birth
from blotto_core.genetic.engine import run_operations
from blotto_core.genetic.history import History, Individual
from blotto_core.genetic.operations import Kind, Operation
from blotto_core.strategy import Strategy

TIE_ALLOWANCE = 1_500_000
# When the output is wrong under any order of ties, the search only picks what to show beside it.
_SHOWING_ALLOWANCE = 50_000


class Verdict(StrEnum):
    MATCH = "match"
    FORMAT = "format"
    MISMATCH = "mismatch"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Difference:
    position: int
    rows: Marked
    individual: Individual | None
    """Ours, with its ancestry, unless the run is too long to keep a history of."""


@dataclass(frozen=True)
class Report:
    verdict: Verdict
    transcript: Transcript
    by_ties: bool = False
    truncated: bool = False
    certain: tuple[str, ...] = ()
    """Faults that no order of ties could explain."""
    difference: Difference | None = None
    diagnosis: Diagnosis | None = None
    failure: str | None = None
    """How the program crashed or hung, if it did."""


def _row_faults(bench: Bench, transcript: Transcript) -> Iterator[tuple[str, str]]:
    for position, rows in enumerate(transcript.individuals):
        name = f"Individual {position}"
        for allocation, _ in rows:
            if allocation not in bench.pool.index:
                yield "new", f"{name} holds {format_allocation(allocation)}, which is in no input."
        for (above, _), (below, _) in pairwise(rows):
            if above == below:
                yield "twice", f"{name} lists {format_allocation(above)} twice."
            elif above > below:
                pair = f"{format_allocation(above)} before {format_allocation(below)}"
                yield "order", f"{name} has rows out of order: {pair}."
        if not rows and position < len(transcript.individuals) - 1:
            yield "empty", f"{name} has no rows."


def _search(bench: Bench, target: Target, allowance: int) -> Finding:
    return search_ties(Replay(bench, CORRECT, Allowance(allowance + 4 * bench.cost)), target)


def _first_difference(
    run: Run, ours: tuple[Strategy, ...], transcript: Transcript, finding: Finding
) -> Difference | None:
    position = finding.agreeing
    if not 0 <= position < len(ours):
        return None
    history = History.start(run.game, run.names, run.strategies)
    history = history.replayed(run.operations, finding.orders)
    individual = None if history.skipped else history.steps[-1].members[position]
    strategy = individual.strategy if individual else ours[position]
    return Difference(position, mark_rows(strategy, transcript, position), individual)


def judge(bench: Bench, transcript: Transcript, allowance: int = TIE_ALLOWANCE) -> Report:
    """The verdict and the first difference, without a diagnosis."""
    run = bench.run
    ours = run_operations(run.population, run.operations)
    faults: dict[str, str] = {}
    for kind, fault in _row_faults(bench, transcript):
        faults.setdefault(kind, fault)
    printed = len(transcript.individuals)
    may_be_cut = not faults and 0 < printed <= len(ours)
    if printed != len(ours):
        faults["count"] = f"The output has {counted(printed, 'individual')}; expected {len(ours)}."

    finding = _search(bench, Target(transcript), _SHOWING_ALLOWANCE if faults else allowance)
    if finding.found:
        verdict = Verdict.FORMAT if transcript.format_differences else Verdict.MATCH
        return Report(verdict, transcript, by_ties=finding.by_ties)
    if finding.bound_hit and not faults:
        return Report(Verdict.UNDECIDED, transcript)
    truncated = transcript.ends_mid_line
    if may_be_cut:
        truncated |= _search(bench, Target(transcript, may_be_cut=True), allowance).found
    return Report(
        Verdict.MISMATCH,
        transcript,
        truncated=truncated,
        certain=tuple(faults.values()),
        difference=_first_difference(run, ours, transcript, finding),
    )


def check_output(run: Run, transcript: Transcript) -> Report:
    bench = Bench(run)
    report = judge(bench, transcript)
    if report.verdict != Verdict.MISMATCH:
        return report
    # No known mistake changes the number of individuals.
    if len(transcript.individuals) != bench.final_size or transcript.ends_mid_line:
        return replace(report, diagnosis=None if report.truncated else Diagnosis())
    return replace(report, diagnosis=diagnose([(bench, Target(transcript))]))


def check_children(
    parents: Run, birth: Birth, transcript: Transcript
) -> tuple[list[Marked], Diagnosis | None]:
    """Mark the last two individuals of a transcript as the children of a birth."""
    if len(transcript.individuals) < 2:
        raise BlottoError(
            f"found {counted(len(transcript.individuals), 'child', 'children')}; expected two, "
            "each as OFFSPRING n or INDIVIDUAL n above rows like [4, 2, 2, 2] 4.000"
        )
    transcript = replace(transcript, individuals=transcript.individuals[-2:])
    marked = [
        mark_rows(child, transcript, side, set(birth.children[1 - side].allocations))
        for side, child in enumerate(birth.children)
    ]
    if not any(each.faults for each in marked):
        return marked, None
    bench = Bench(replace(parents, operations=(Operation(Kind.CROSS, 2),)))
    return marked, diagnose([(bench, Target(transcript, first=2))])
