"""From a Blotto's answers to its examination."""

from collections.abc import Sequence
from dataclasses import replace

from blotto_check.program.equilibrium.answers import Answer, answer_of
from blotto_check.program.equilibrium.mistakes import PATTERNS
from blotto_check.program.equilibrium.probes import OPTIONAL, REQUIRED
from blotto_check.program.examination import (
    Examination,
    Example,
    Named,
    PartResult,
    Rerun,
    Status,
    Trial,
)
from blotto_check.program.idle import idleness
from blotto_check.report.output import Verdict
from blotto_core.errors import BlottoError, counted

_ONE_WORD = "For an equilibrium it must print PASSED and nothing else."


def _result(name: str, answers: Sequence[Answer], all_ran: bool) -> PartResult:
    if wrong := [each for each in answers if each.fault]:
        first = wrong[0]
        example = Example(first.trial, f"This is {first.trial.probe.about}. {first.fault}")
        detail = f"Wrong on {len(wrong)} of {counted(len(answers), 'input')}."
        crashed = any(each.trial.outcome.died for each in wrong)
        known = (each for each in PATTERNS if name in REQUIRED and not crashed)
        if pattern := next((each for each in known if each.fits(answers)), None):
            named = Named(pattern.id, pattern.explanation, pattern.where, example)
            return PartResult(name, Status.FAIL, detail, (named,))
        return PartResult(name, Status.FAIL, detail, example=example)
    if misprinted := next((each for each in answers if each.is_misprinted), None):
        example = Example(misprinted.trial, _ONE_WORD, "PASSED\n")
        return PartResult(name, Status.FAIL, "It does not print as asked.", example=example)
    if not answers or not all_ran:
        return PartResult(name, Status.BLOCKED, "Time ran out before it was all tried.")
    return PartResult(name, Status.PASS, f"Right on {counted(len(answers), 'input')}.")


def _extra(result: PartResult, answers: Sequence[Answer]) -> PartResult:
    """An extra is attempted if it ever yields a strategy or a PASSED."""
    if not any(each.truth and each.claims_equilibrium for each in answers):
        result = PartResult(result.name, Status.SKIPPED, "The program does not offer it.")
    return replace(result, optional=True)


def assess(trials: Sequence[Trial], rerun: Rerun | None) -> Examination:
    by_part = {
        name: [answer_of(t) for t in trials if t.probe.part == name and t.outcome.ran]
        for name in (*REQUIRED, *OPTIONAL)
    }
    required = [answer for name in REQUIRED for answer in by_part[name]]
    if not required:
        raise BlottoError("the program was not run on any valid input")
    idle = idleness([answer.trial for answer in required])
    parts = []
    for name, answers in by_part.items():
        all_ran = all(trial.outcome.ran for trial in trials if trial.probe.part == name)
        result = _result(name, answers, all_ran)
        if idle and result.mistakes:
            result = replace(result, mistakes=(), example=result.mistakes[0].example)
        parts.append(_extra(result, answers) if name in OPTIONAL else result)

    wrong = {name: sum(bool(each.fault) for each in by_part[name]) for name in REQUIRED}
    statuses = {part.status for part in parts if not part.optional}
    verdict = Verdict.UNDECIDED if Status.BLOCKED in statuses else Verdict.MATCH
    if Status.FAIL in statuses:
        verdict = Verdict.MISMATCH if any(wrong.values()) else Verdict.FORMAT
    examination = Examination(
        "equilibrium",
        verdict,
        tuple(parts),
        outputs=len(required),
        wrong=sum(wrong.values()),
        unexplained=sum(wrong.get(part.name, 0) for part in parts if not part.mistakes),
        idle=idle,
    )
    named = tuple(examination.mistakes)
    return replace(examination, explanations=(named,) if named else ())
