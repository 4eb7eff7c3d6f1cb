"""Invalid files and arguments. Any message and any status will do, but not a crash or a hang."""

from collections.abc import Sequence

from blotto_check.mistakes.parts import Part
from blotto_check.program.examination import Example, PartResult, Probe, Status, Trial
from blotto_core.course_ga.operations import OperationKind
from blotto_core.errors import counted

_GOOD = "1 1 3\n2 3 1\n"
_RUN = "3 2 a.in b.in c.in"


def _probe(about: str, command: str, bad: str = "") -> Probe:
    texts = {"a.in": _GOOD, "b.in": "3 0 4\n1 2 2\n", "c.in": "1 2 2\n1 4 0\n", "bad.in": bad}
    words = tuple(command.split())
    files = tuple((name, text) for name, text in texts.items() if name in words)
    return Probe(Part.BAD_INPUT.value, about, words, files)


BAD_INPUTS = (
    _probe("a missing file", "3 2 missing.in"),
    _probe("a missing file after a good one", "3 2 a.in missing.in"),
    _probe("an empty file", "3 2 bad.in"),
    _probe("an empty file among good ones", "3 2 bad.in a.in b.in -x 2 -o"),
    _probe("a letter for a unit count", "3 2 bad.in", "1 1 3\n2 x 1\n"),
    _probe("a letter for a weight", "3 2 a.in bad.in", "w 1 3\n"),
    _probe("a row that is too short", "3 2 bad.in", "1 1 3\n2 4\n"),
    _probe("a row that is too long", "3 2 bad.in", "1 1 3" + " 0" * 40 + "\n"),
    _probe("a row with the wrong total", "3 2 bad.in", "1 1 3\n2 3 3\n"),
    _probe("files with different totals", "3 2 a.in bad.in -o", "1 5 4\n"),
    _probe("a negative unit count", "3 2 bad.in", "1 -1 5\n"),
    _probe("no arguments", ""),
    _probe("no values", "a.in b.in"),
    _probe("no files", "3 2"),
    _probe("an operation and no files", "3 2 -o"),
    _probe("an unknown operation", f"{_RUN} -q"),
    *(
        _probe(f"{kind} with {about}", f"{_RUN} {kind} {count}")
        for kind in (OperationKind.DROP, OperationKind.CROSS)
        for about, count in (
            ("no count", ""),
            ("a letter for its count", "n"),
            ("a negative count", "-1"),
            ("a count past the population's size", "4"),
            ("a huge count", "2000000000"),
        )
    ),
)


def _kinds(trial: Trial) -> set[str]:
    return set(trial.probe.arguments) & set(OperationKind)


def assess_bad_input(trials: Sequence[Trial], valid: Sequence[Trial]) -> PartResult:
    name = Part.BAD_INPUT.value

    def is_excused(trial: Trial) -> bool:
        """Whether an operation in it dies on valid input too, which is another part's fault."""
        alike = ([each for each in valid if _kinds(each) == {kind}] for kind in _kinds(trial))
        return any(group and all(each.outcome.died for each in group) for group in alike)

    died = [trial for trial in trials if trial.outcome.died]
    if faults := [trial for trial in died if not is_excused(trial)]:
        facts = tuple(f"Given {each.probe.about}, it {each.outcome.failure}." for each in faults)
        detail = f"It crashes or hangs on {counted(len(faults), 'invalid input')}."
        return PartResult(name, Status.FAIL, detail, (), facts, Example(faults[0], facts[0]))
    if died:
        detail = "An operation crashes or hangs on valid input too, which hides how it is checked."
        return PartResult(name, Status.BLOCKED, detail)
    if not trials or not all(trial.outcome.ran for trial in trials):
        return PartResult(name, Status.BLOCKED, "Time ran out before it could be tried.")
    return PartResult(name, Status.PASS, f"It survives {counted(len(trials), 'invalid input')}.")
