"""Testing a student's executable: on their own command, or on inputs that we choose."""

import random
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from blotto_core.check.diagnosis import Evidence, diagnose
from blotto_core.check.inputs import random_run, shrink
from blotto_core.check.mistakes import MISTAKES
from blotto_core.check.process import Outcome, run_program
from blotto_core.check.replay import PreparedRun
from blotto_core.check.ties import Target
from blotto_core.check.verdict import Report, Verdict, judge
from blotto_core.errors import BlottoError
from blotto_core.formats.command import Command
from blotto_core.formats.exports import command_of, entry_files, write_files
from blotto_core.formats.transcript import Transcript, parse_transcript
from blotto_core.genetic.run import Run

_RANDOM_RUNS = 100
_RUNS_AFTER_A_FAULT = 45
_MOST_HANGS = 3
_GRAVITY = [Verdict.MATCH, Verdict.UNDECIDED, Verdict.FORMAT, Verdict.MISMATCH]


@dataclass(frozen=True)
class Attempt:
    prepared: PreparedRun
    outcome: Outcome
    report: Report

    @property
    def is_wrong(self) -> bool:
        return self.report.verdict == Verdict.MISMATCH

    @property
    def evidence(self) -> Evidence:
        return self.prepared, Target(self.report.transcript)


def _attempt(run: Run, outcome: Outcome) -> Attempt:
    prepared, failure = PreparedRun(run), outcome.failure
    try:
        transcript = parse_transcript(outcome.output, "output", run.game.battlefields)
    except BlottoError as error:
        transcript, failure = Transcript(()), failure or f"printed too much ({error})"
    if failure:
        # The assignment lets a program refuse what we accept with a note.
        verdict = Verdict.UNDECIDED if outcome.refused and run.notes else Verdict.MISMATCH
        return Attempt(prepared, outcome, Report(verdict, transcript, failure=failure))
    # It ran to its end, so whatever is missing was not cut off.
    return Attempt(prepared, outcome, replace(judge(prepared, transcript), truncated=False))


def _gravest(attempts: list[Attempt]) -> Attempt:
    return max(attempts, key=lambda attempt: _GRAVITY.index(attempt.report.verdict))


def _diagnosed(wrong: Attempt, others: list[Attempt]) -> Attempt:
    """A small input fits several mistakes by chance, so name only those that fit every output."""
    if wrong.report.failure:
        return wrong
    evidence = [wrong.evidence, *(each.evidence for each in others if not each.report.failure)]
    return replace(wrong, report=replace(wrong.report, diagnosis=diagnose(evidence)))


def try_prefixes(program: Path, command: Command, seconds: float) -> tuple[Attempt, int]:
    """The first prefix of the operations that goes wrong, if one does, and how many were run."""
    run = command.load()
    attempts: list[Attempt] = []
    for length in range(len(run.operations) + 1):
        operations = run.operations[:length]
        outcome = run_program(program, replace(command, operations=operations).arguments, seconds)
        attempts.append(_attempt(replace(run, operations=operations), outcome))
        if attempts[-1].is_wrong:
            return _diagnosed(attempts[-1], attempts[:-1]), len(attempts)
    return _gravest(attempts[::-1]), len(attempts)


def _inputs(seed: int) -> Iterator[Run]:
    yield from dict.fromkeys(mistake.example for mistake in MISTAKES)
    rng = random.Random(seed)
    for _ in range(_RANDOM_RUNS):
        yield random_run(rng)


def try_inputs(program: Path, seed: int, seconds: float) -> tuple[Attempt, int]:
    """The smallest failing input found, if any, and how many were run."""
    tried: dict[Run, Attempt] = {}

    def attempt(run: Run) -> Attempt:
        if run not in tried:
            with tempfile.TemporaryDirectory() as folder:
                write_files(Path(folder), entry_files(run.entries))
                outcome = run_program(program, command_of(run).arguments, seconds, Path(folder))
            tried[run] = _attempt(run, outcome)
        return tried[run]

    for run in _inputs(seed):
        if attempt(run).report.failure:
            break
        if len(tried) >= _RUNS_AFTER_A_FAULT and any(each.is_wrong for each in tried.values()):
            break
    first = _gravest(list(tried.values()))
    if not first.is_wrong:
        return first, len(tried)

    def fails_alike(run: Run) -> bool:
        if sum(each.outcome.hung for each in tried.values()) >= _MOST_HANGS:
            return False
        return attempt(run).is_wrong and bool(tried[run].report.failure) == bool(
            first.report.failure
        )

    smallest = tried[shrink(first.prepared.run, fails_alike)]
    return _diagnosed(smallest, list(tried.values())), len(tried)
