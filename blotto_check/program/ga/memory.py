"""The memory part: valgrind's errors and definite leaks, on valid input."""

from collections.abc import Sequence
from dataclasses import replace

from blotto_check.mistakes.parts import Part
from blotto_check.program.examination import Example, PartResult, Status, Trial
from blotto_check.program.running.outcome import Ending
from blotto_check.program.running.valgrind import Complaint, parse_memcheck
from blotto_core.errors import counted

_MOST_LISTED = 8
_SKIPS = {
    Ending.NO_VALGRIND: "Valgrind is not installed.",
    Ending.SCRIPT: "The program is a script, so valgrind would judge only its interpreter.",
    Ending.SANITIZED: "The program was built with a sanitizer, which valgrind cannot run.",
    Ending.STATIC: "The program is linked statically, so valgrind cannot follow its memory.",
}


def _facts(complaints: Sequence[Complaint]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(f"{each.what} {each.place}." for each in complaints))


def assess_memory(trials: Sequence[Trial], dies_elsewhere: bool) -> PartResult:
    """`dies_elsewhere`: whether another part already fails for a crash."""
    name = Part.MEMORY.value
    if skip := next((_SKIPS[t.outcome.ending] for t in trials if t.outcome.ending in _SKIPS), None):
        return PartResult(name, Status.SKIPPED, skip)
    faults: dict[Complaint, Trial] = {}
    fatal: list[Complaint] = []
    for trial in (each for each in trials if each.outcome.ran):
        outcome, report = trial.outcome, parse_memcheck(trial.outcome.errors)
        if not report.started:
            return PartResult(name, Status.SKIPPED, "Valgrind could not start the program.")
        # A run that is cut short never reaches the code that frees.
        finished = not outcome.died and bool(outcome.output.strip())
        complaints = [each for each in report.complaints if finished or not each.is_leak]
        if outcome.crash and dies_elsewhere and complaints:
            fatal.append(complaints.pop())
        faults = dict.fromkeys(complaints, trial) | faults
    if faults:
        facts, trial = _facts(list(faults)), next(iter(faults.values()))
        shown = Trial(trial.probe, replace(trial.outcome, errors=""))
        example = Example(shown, "Run this under valgrind --leak-check=full.")
        detail = f"Valgrind finds {counted(len(facts), 'fault')}."
        return PartResult(name, Status.FAIL, detail, (), facts[:_MOST_LISTED], example)
    if trials and all(t.outcome.ran and not t.outcome.died and t.outcome.output for t in trials):
        return PartResult(name, Status.PASS, "Valgrind finds no error and no definite leak.")
    detail = "The program does not get to the end of a run, which hides any leak."
    crashes = tuple(f"Where it crashes: {fact}" for fact in _facts(fatal))
    return PartResult(name, Status.BLOCKED, detail, (), crashes)
