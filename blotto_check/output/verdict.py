"""Judging one output of one run."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from blotto_check.mistakes.hypothesis import Guess
from blotto_check.mistakes.model import CORRECT
from blotto_check.output.births import WrongBirth, nearest_birth, replayed_birth
from blotto_check.output.diagnosis import Diagnosis, fitting_guesses, mistaken_outputs
from blotto_check.output.marks import mark_rows
from blotto_check.output.replay import Allowance, PreparedRun, Replay
from blotto_check.output.ties import Finding, Target, search_ties
from blotto_check.report.output import Difference, Report, Verdict
from blotto_core.course_ga.engine import Run, run_operations
from blotto_core.course_ga.history import History
from blotto_core.course_ga.operations import OperationKind, plan_sizes
from blotto_core.errors import BlottoError, counted
from blotto_core.formats.command import parse_typed_command
from blotto_core.formats.transcript import Transcript
from blotto_core.game import format_allocation
from blotto_core.strategy import Strategy

TIE_ALLOWANCE = 1_500_000
# When the output is wrong under any order of ties, the search only picks what to show beside it.
_SHOWING_ALLOWANCE = 50_000
_MOST_EARLIER_STEPS = 12


def _row_faults(prepared: PreparedRun, transcript: Transcript) -> Iterator[tuple[str, str]]:
    for position, rows in enumerate(transcript.individuals):
        name = f"Individual {position}"
        for allocation, _ in rows:
            if allocation not in prepared.pool.index:
                yield "new", f"{name} holds {format_allocation(allocation)}, which is in no input."
        for (above, _), (below, _) in pairwise(rows):
            if above == below:
                yield "twice", f"{name} lists {format_allocation(above)} twice."
            elif above > below:
                pair = f"{format_allocation(above)} before {format_allocation(below)}"
                yield "order", f"{name} has rows out of order: {pair}."
        if not rows and position < len(transcript.individuals) - 1:
            yield "empty", f"{name} has no rows."


def _search(prepared: PreparedRun, target: Target, allowance: int) -> Finding:
    return search_ties(Replay(prepared, CORRECT, Allowance(allowance + 4 * prepared.cost)), target)


def _misplacement(history: History, position: int, transcript: Transcript) -> str | None:
    """Says so if what is printed at a position is right, but belongs elsewhere."""
    if position >= len(transcript.individuals):
        return None
    step, target = history.steps[-1], Target(transcript)
    later = range(position + 1, len(step.members))
    other = next(
        (n for n in later if target.accepts(position, step.members[n].strategy.rows)), None
    )
    if other is None:
        lasting = set(step.members)
        gone = (each for past in history.steps for each in past.members if each not in lasting)
        kept = next((each for each in gone if target.accepts(position, each.strategy.rows)), None)
        return f"Yours is {kept.name}, which should have been dropped." if kept else None
    remark = f"Yours is our individual {other}, out of place."
    if step.kind == OperationKind.ORDER:
        remark += (
            f" Its fitness is {step.fitness[other]:.6g}, against {step.fitness[position]:.6g}."
        )
    return remark


def _first_difference(
    run: Run, ours: tuple[Strategy, ...], transcript: Transcript, finding: Finding
) -> Difference | None:
    position = finding.agreeing
    if not 0 <= position < len(ours):
        return None
    history = History.start(run)
    history = history.replayed(run.operations, finding.orders)
    individual = None if history.skipped else history.steps[-1].members[position]
    strategy = individual.strategy if individual else ours[position]
    remark = _misplacement(history, position, transcript) if individual else None
    return Difference(position, mark_rows(strategy, transcript, position), individual, remark)


def judge(prepared: PreparedRun, transcript: Transcript, allowance: int = TIE_ALLOWANCE) -> Report:
    """The verdict and the first difference, without a diagnosis."""
    run = prepared.run
    ours = run_operations(run.population, run.operations)
    faults: dict[str, str] = {}
    for kind, fault in _row_faults(prepared, transcript):
        faults.setdefault(kind, fault)
    printed = len(transcript.individuals)
    may_be_cut = not faults and 0 < printed <= len(ours)
    if printed != len(ours):
        faults["count"] = f"The output has {counted(printed, 'individual')}; expected {len(ours)}."

    finding = _search(prepared, Target(transcript), _SHOWING_ALLOWANCE if faults else allowance)
    if finding.found:
        verdict = Verdict.FORMAT if transcript.format_differences else Verdict.MATCH
        return Report(verdict, transcript, by_ties=finding.by_ties)
    if finding.bound_hit and not faults:
        return Report(Verdict.UNDECIDED, transcript)
    truncated = bool(transcript.cut_line)
    if may_be_cut:
        truncated |= _search(prepared, Target(transcript, may_be_cut=True), allowance).found
    return Report(
        Verdict.MISMATCH,
        transcript,
        truncated=truncated,
        certain=tuple(faults.values()),
        difference=_first_difference(run, ours, transcript, finding),
        orders=finding.orders,
    )


def _other_runs(run: Run, transcript: Transcript) -> Iterator[str]:
    """Signs that the output is of another command."""
    for number, text in transcript.set_aside:
        with suppress(BlottoError):
            command = parse_typed_command(text) if "BlottoGA" in text else None
            ours = run.game.values, len(run.entries), run.operations
            if command and (command.values, len(command.files), command.operations) != ours:
                yield f"Line {number} shows another command than the one being checked."
                break
    sizes = plan_sizes(len(run.entries), run.operations)[:-1][:_MOST_EARLIER_STEPS]
    for step, size in enumerate(sizes):
        if size == len(transcript.individuals) and transcript.individuals[-1]:
            shorter = PreparedRun(replace(run, operations=run.operations[:step]))
            if _search(shorter, Target(transcript), 0).found:
                yield f"It is the right output for this run's first {counted(step, 'operation')}."
                return


def _wrong_birth(
    prepared: PreparedRun, report: Report, guesses: Sequence[Guess]
) -> WrongBirth | None:
    if OperationKind.CROSS not in prepared.kinds:
        return None
    if not guesses:
        return nearest_birth(prepared, report.transcript, report.orders)
    births = (replayed_birth(prepared, report.transcript, guess) for guess in guesses)
    return next(filter(None, births), None)


def explained(
    prepared: PreparedRun, report: Report, guesses: Sequence[Guess], complete: bool
) -> Report:
    """A mismatch with the guesses that reproduce it, and the birth that caused it if one did."""
    if report.truncated and not guesses:
        return report
    diagnosis = Diagnosis(tuple(guess.mistakes for guess in guesses), complete)
    # A mistake that loses rows can look like a cut.
    report = replace(report, diagnosis=diagnosis, truncated=False)
    if not (birth := _wrong_birth(prepared, report, guesses)):
        return report
    lasting = (
        Difference(position, marked, child)
        for position, marked, child in zip(
            birth.positions, birth.marked, birth.children, strict=True
        )
        if position is not None and marked
    )
    return replace(report, birth=birth, difference=next(lasting, report.difference))


def judge_output(prepared: PreparedRun, transcript: Transcript) -> Report:
    """All of the report on a pasted output but its diagnosis, which is the slow part."""
    report = judge(prepared, transcript)
    if report.verdict == Verdict.MATCH:
        unseen = (mistake for mistake, text in mistaken_outputs(prepared).items() if text is None)
        return replace(report, blind_spots=tuple(unseen))
    if report.verdict != Verdict.MISMATCH:
        return report
    return replace(report, certain=(*_other_runs(prepared.run, transcript), *report.certain))


def check_output(run: Run, transcript: Transcript) -> Report:
    prepared = PreparedRun(run)
    report = judge_output(prepared, transcript)
    if not report.can_be_diagnosed:
        return report
    return explained(prepared, report, *fitting_guesses([(prepared, Target(transcript))]))
