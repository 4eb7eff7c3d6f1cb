"""Testing a program on the student's own command, an operation at a time."""

from dataclasses import replace
from pathlib import Path

from blotto_check.mistakes.hypothesis import Hypothesis
from blotto_check.output.check import compare_outcome, with_diagnosis
from blotto_check.output.diagnosis import budget_for, fitting_hypotheses, replayed
from blotto_check.output.replay import OutputToMatch, PreparedRun
from blotto_check.program.ga.parts import VALID_PARTS, observe
from blotto_check.program.ga.search import MistakeSearch
from blotto_check.program.tester import ProgramTester
from blotto_check.report.model import OutputReport, Verdict
from blotto_core.course_ga.engine import Run
from blotto_core.formats.command import Command

_SEVERITY = [Verdict.MATCH, Verdict.UNDECIDED, Verdict.FORMAT, Verdict.MISMATCH]


def _from_our_inputs(
    search: MistakeSearch, prepared: PreparedRun, target: OutputToMatch
) -> Hypothesis:
    """Those of the program's mistakes that one output needs, or none if they do not explain it."""

    def fits(hypothesis: Hypothesis) -> bool:
        return replayed(
            (prepared, target), hypothesis.model(prepared.course), budget_for(prepared)
        ).found

    if not fits(hypothesis := search.hypothesis):
        return Hypothesis()
    for mistake in hypothesis.mistakes:
        if fits(hypothesis.without(mistake)):
            hypothesis = hypothesis.without(mistake)
    return hypothesis if all(map(search.is_certain, hypothesis.mistakes)) else Hypothesis()


def check_own_command(
    tester: ProgramTester, command: Command, seed: int
) -> tuple[Run, OutputReport]:
    """The first prefix of the operations that goes wrong or, if none does, the whole run."""
    run = command.load(course=tester.assignment.course)
    tried: list[tuple[PreparedRun, OutputReport]] = []
    for length in range(len(run.operations) + 1):
        operations = run.operations[:length]
        prepared = PreparedRun(replace(run, operations=operations))
        outcome = tester.run_here(replace(command, operations=operations).arguments, Path.cwd())
        tried.insert(0, (prepared, compare_outcome(prepared, outcome)))
        if tried[0][1].verdict == Verdict.MISMATCH:
            break
    prepared, report = max(tried, key=lambda each: _SEVERITY.index(each[1].verdict))
    if report.verdict != Verdict.MISMATCH or report.failure:
        return prepared.run, report
    evidence = [
        (each, OutputToMatch(found.transcript)) for each, found in tried if not found.failure
    ]
    hypotheses, complete = fitting_hypotheses(evidence)
    if hypotheses or complete:
        inputs = (each for each in tester.assignment.inputs(seed) if each.part in VALID_PARTS)
        observed = observe(list(map(tester.attempt, inputs)), prepared.course)
        search = MistakeSearch(observed, tester.attempt)
        hypotheses = [each for each in hypotheses if not search.rules_out(each)]
        if len(hypotheses) != 1 and (surer := _from_our_inputs(search, *evidence[0])).variants:
            hypotheses = [surer]
    return prepared.run, with_diagnosis(prepared, report, hypotheses, complete)
