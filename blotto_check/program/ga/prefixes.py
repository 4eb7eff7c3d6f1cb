"""Testing a program on the student's own command, an operation at a time."""

from dataclasses import replace
from pathlib import Path

from blotto_check.mistakes.hypothesis import Guess
from blotto_check.output.diagnosis import allowance_for, fitting_guesses, replayed
from blotto_check.output.replay import PreparedRun
from blotto_check.output.ties import Target
from blotto_check.output.verdict import explained, judge
from blotto_check.program.ga.assessment import VALID_PARTS, observe
from blotto_check.program.ga.inquiry import Inquiry
from blotto_check.program.running.outcome import Outcome
from blotto_check.program.tester import Sitting
from blotto_check.report.output import Report, Verdict
from blotto_core.course_ga.engine import Run
from blotto_core.errors import BlottoError
from blotto_core.formats.command import Command
from blotto_core.formats.transcript import Transcript, parse_transcript

_GRAVITY = [Verdict.MATCH, Verdict.UNDECIDED, Verdict.FORMAT, Verdict.MISMATCH]


def judge_outcome(prepared: PreparedRun, outcome: Outcome) -> Report:
    run, failure = prepared.run, outcome.failure
    try:
        transcript = parse_transcript(outcome.output, "output", run.game.battlefields)
    except BlottoError as error:
        transcript, failure = Transcript(()), failure or f"printed what cannot be read ({error})"
    if failure:
        # The assignment lets a program refuse what we accept with a note.
        verdict = Verdict.UNDECIDED if outcome.refused and run.notes else Verdict.MISMATCH
        return Report(verdict, transcript, failure=failure)
    if not outcome.output.strip():
        return Report(Verdict.MISMATCH, transcript, failure="printed nothing")
    # It ran to its end, so whatever is missing was not cut off.
    return replace(judge(prepared, transcript), truncated=False)


def _from_our_inputs(sitting: Sitting, seed: int, prepared: PreparedRun, target: Target) -> Guess:
    """Those of the program's mistakes that one output needs, or none if they do not explain it."""

    def fits(guess: Guess) -> bool:
        return replayed((prepared, target), guess.model, allowance_for(prepared)).found

    probes = (each for each in sitting.assignment.probes(seed) if each.part in VALID_PARTS)
    inquiry = Inquiry(observe(list(map(sitting.attempt, probes))), sitting.attempt)
    if not fits(guess := inquiry.guess):
        return Guess()
    for mistake in guess.mistakes:
        if fits(guess.without(mistake)):
            guess = guess.without(mistake)
    return guess if all(map(inquiry.is_certain, guess.mistakes)) else Guess()


def try_prefixes(sitting: Sitting, command: Command, seed: int) -> tuple[Run, Report]:
    """The first prefix of the operations that goes wrong or, if none does, the whole run."""
    run = command.load()
    tried: list[tuple[PreparedRun, Report]] = []
    for length in range(len(run.operations) + 1):
        operations = run.operations[:length]
        prepared = PreparedRun(replace(run, operations=operations))
        outcome = sitting.run_here(replace(command, operations=operations).arguments, Path.cwd())
        tried.insert(0, (prepared, judge_outcome(prepared, outcome)))
        if tried[0][1].verdict == Verdict.MISMATCH:
            break
    prepared, report = max(tried, key=lambda each: _GRAVITY.index(each[1].verdict))
    if report.verdict != Verdict.MISMATCH or report.failure:
        return prepared.run, report
    evidence = [(each, Target(found.transcript)) for each, found in tried if not found.failure]
    guesses, complete = fitting_guesses(evidence)
    if len(guesses) != 1 and complete:
        surer = _from_our_inputs(sitting, seed, *evidence[0])
        guesses = [surer] if surer.forms else guesses
    return prepared.run, explained(prepared, report, guesses, complete)
