"""From a BlottoGA's outputs to its examination."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from blotto_check.mistakes.hypothesis import Guess
from blotto_check.mistakes.parts import Part
from blotto_check.program.examination import (
    REMARK,
    Examination,
    Example,
    PartResult,
    Rerun,
    Status,
    Trial,
)
from blotto_check.program.ga.bad_input import assess_bad_input
from blotto_check.program.ga.blame import Blame, example_of
from blotto_check.program.ga.inquiry import Inquiry
from blotto_check.program.ga.memory import assess_memory
from blotto_check.program.ga.observation import Fit, Observation
from blotto_check.program.idle import idleness
from blotto_check.report.output import Verdict
from blotto_core.errors import BlottoError

VALID_PARTS = (Part.READING, Part.PRINTING, Part.DROP, Part.CROSSOVER, Part.ORDER, Part.SEQUENCE)
_UNWRITTEN = {"drop-ignored", "cross-ignored", "order-ignored"}


def observe(trials: Sequence[Trial]) -> list[Observation]:
    valid = [Observation(t) for t in trials if t.probe.part in VALID_PARTS and t.outcome.ran]
    if not valid:
        raise BlottoError("the program was not run on any valid input")
    printing = [each for each in valid if each.has_rows and not each.run.operations]
    if printing and all(each.trial.outcome.failure for each in printing):
        return [Observation(each.trial, ending_counts=False) for each in valid]
    return valid


def _first_fault(first: Observation, watched: Sequence[Trial], idle: str | None) -> PartResult:
    """Why a program never prints a population. `watched` are its runs under valgrind."""
    if not first.trial.outcome.died:
        detail = idle or "No output has a line INDIVIDUAL 0 above rows like [4, 2, 2, 2] 4.000."
        return PartResult(Part.PRINTING.value, Status.FAIL, detail, example=example_of(first))
    memory = assess_memory(watched, dies_elsewhere=True)
    # Valgrind survives a bad free, so the output appears that the crash would have swallowed.
    if memory.status == Status.FAIL and any(Observation(each).has_rows for each in watched):
        detail = "It crashes on a memory fault, which loses any output still in its buffer."
        return replace(memory, detail=detail)
    detail = "It crashes or hangs on the simplest input, and no output arrives."
    return PartResult(Part.READING.value, Status.FAIL, detail, (), memory.facts, example_of(first))


def _without_population(
    observations: Sequence[Observation], watched: Sequence[Trial], idle: str | None
) -> Examination:
    """One part fails, and hides all the others."""
    fault = _first_fault(observations[0], watched, idle)
    hidden = f"It is hidden by the fault in {fault.name}."
    parts = tuple(
        fault if part == fault.name else PartResult(part.value, Status.BLOCKED, hidden)
        for part in Part
    )
    idle = idle if fault.name == Part.PRINTING else None
    count = len(observations)
    return Examination("ga", Verdict.MISMATCH, parts, count, count, count, idle=idle)


def _with_format(printing: PartResult, observations: Sequence[Observation]) -> PartResult:
    """Printing also answers for the look of every output, and for how a good run ends."""
    found: dict[str, tuple[str, Observation]] = {}
    for each in sorted(observations, key=lambda each: each.size):
        failure = each.trial.outcome.failure
        if failure and each.has_rows and not each.ending_counts:
            fact = f"After printing, the program {failure}; expected exit status 0."
            found.setdefault("ending", (fact, each))
        for difference in () if each.trial.outcome.died else each.transcript.format_differences:
            found.setdefault(difference.partition(":")[0], (f"Format, {difference}.", each))
    if not found:
        return printing
    facts, shown_by = zip(*found.values(), strict=True)
    example = printing.example or Example(shown_by[0].trial, facts[0], shown_by[0].expected)
    detail = printing.detail if printing.status == Status.FAIL else "It does not print as asked."
    facts = (*printing.facts, *facts)
    return replace(printing, status=Status.FAIL, detail=detail, facts=facts, example=example)


def _verdict(observations: Sequence[Observation], all_ran: bool) -> Verdict:
    if any(each.is_wrong or each.trial.outcome.failure for each in observations):
        return Verdict.MISMATCH
    if any(each.transcript.format_differences for each in observations):
        return Verdict.FORMAT
    decided = all_ran and all(each.explained_by(Guess()) for each in observations)
    return Verdict.MATCH if decided else Verdict.UNDECIDED


def _remarks(trials: Sequence[Trial], blame: Blame) -> Iterator[str]:
    counts = blame.observations[0].ending_counts
    for trial in trials if not blame.misread else ():
        if trial.outcome.ran and Observation(trial, counts).fit(blame.guess) is Fit.NO:
            yield f"It goes wrong with {trial.probe.about}. The assignment does not ask for that."
    if any(each.transcript.set_aside for each in blame.observations if not each.is_wrong):
        yield "It prints other lines among its output. They were ignored here; send them to stderr."


def assess(trials: Sequence[Trial], rerun: Rerun | None) -> Examination:
    def of(part: str) -> list[Trial]:
        return [trial for trial in trials if trial.probe.part == part]

    def all_ran(part: str) -> bool:
        return bool(of(part)) and all(trial.outcome.ran for trial in of(part))

    observations = observe(trials)
    valid = [each.trial for each in observations]
    idle = idleness(valid)
    if idle or not any(each.has_rows for each in observations):
        if not idle and any(each.transcript.individuals for each in observations):
            idle = "The program prints headings but no rows. Is it still the starter code?"
        return _without_population(observations, of(Part.MEMORY), idle)

    inquiry = Inquiry(observations, rerun)
    blame = Blame(inquiry, observations)
    parts: list[PartResult] = []
    for part in VALID_PARTS:
        result = blame.result(part, parts)
        if result.status == Status.PASS and not all_ran(part):
            result = PartResult(part.value, Status.BLOCKED, "Time ran out before it was all tried.")
        parts.append(_with_format(result, observations) if part == Part.PRINTING else result)
    parts.append(assess_bad_input(of(Part.BAD_INPUT), valid))
    parts.append(assess_memory(of(Part.MEMORY), any(trial.outcome.crash for trial in valid)))

    guesses = [inquiry.guess, *inquiry.rivals] if inquiry.guess.forms else []
    unwritten = {mistake.id for mistake in inquiry.guess.mistakes} >= _UNWRITTEN
    return Examination(
        "ga",
        _verdict(observations, all(map(all_ran, VALID_PARTS))),
        tuple(parts),
        outputs=len(observations),
        wrong=sum(each.is_wrong for each in observations),
        unexplained=len(blame.unexplained),
        explanations=tuple(tuple(mistake.id for mistake in each.mistakes) for each in guesses),
        idle="No operation does anything. Is this still the starter code?" if unwritten else None,
        remarks=tuple(_remarks(of(REMARK), blame)),
    )
