"""The two parts that are not about output: surviving bad input, and using memory soundly."""

from collections.abc import Sequence
from dataclasses import replace

from blotto_check.mistakes.model import Part
from blotto_check.program.assignments import OUT_OF_TIME
from blotto_check.program.runs import Ending, TestInput, TestRun
from blotto_check.program.valgrind import MemoryFault, parse_memcheck
from blotto_check.report.model import Example, PartResult, PartStatus
from blotto_core.course_ga.operations import OperationKind
from blotto_core.errors import counted


def _kinds(test_run: TestRun) -> set[str]:
    return set(test_run.input.arguments) & set(OperationKind)


def bad_input_result(test_runs: Sequence[TestRun], valid: Sequence[TestRun]) -> PartResult:
    name = Part.BAD_INPUT.value

    def is_excused(test_run: TestRun) -> bool:
        """Whether an operation in it dies on valid input too, which is another part's fault."""
        alike = ([each for each in valid if _kinds(each) == {kind}] for kind in _kinds(test_run))
        return any(group and all(each.outcome.died for each in group) for group in alike)

    died = [test_run for test_run in test_runs if test_run.outcome.died]
    if faults := [test_run for test_run in died if not is_excused(test_run)]:
        facts = tuple(
            f"Given {each.input.about}, your program {each.outcome.failure}." for each in faults
        )
        detail = (
            f"Your program crashes or hangs on {counted(len(faults), 'invalid input')}. It should "
            "print an error message and stop."
        )
        return PartResult(name, PartStatus.FAIL, detail, (), facts, Example(faults[0], facts[0]))
    if died:
        detail = (
            "We could not test this, because an operation crashes or hangs even on valid input. "
            "Fix that and check again."
        )
        return PartResult(name, PartStatus.BLOCKED, detail)
    if not test_runs or not all(test_run.outcome.ran for test_run in test_runs):
        return PartResult(name, PartStatus.BLOCKED, OUT_OF_TIME)
    return PartResult(
        name, PartStatus.PASS, f"No crash or hang on {counted(len(test_runs), 'invalid input')}."
    )


_MOST_LISTED = 8
_SKIPS = {
    Ending.NO_VALGRIND: "Valgrind is not installed. Install it to test for leaks.",
    Ending.SCRIPT: "The program is a script. Valgrind can only check a compiled program.",
    Ending.SANITIZED: (
        "The program was built with a sanitizer, so valgrind cannot run it. Build it without "
        "-fsanitize."
    ),
    Ending.STATIC: (
        "The program is linked statically, so valgrind cannot check it. Build it without -static."
    ),
}


def _facts(memory_faults: Sequence[MemoryFault]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(f"{each.what} {each.place}." for each in memory_faults))


def memory_result(test_runs: Sequence[TestRun], dies_elsewhere: bool) -> PartResult:
    """`dies_elsewhere`: whether another part already fails for a crash."""
    name = Part.MEMORY.value
    if skip := next(
        (_SKIPS[t.outcome.ending] for t in test_runs if t.outcome.ending in _SKIPS), None
    ):
        return PartResult(name, PartStatus.SKIPPED, skip)
    faults: dict[MemoryFault, TestRun] = {}
    fatal: list[MemoryFault] = []
    for test_run in (each for each in test_runs if each.outcome.ran):
        outcome, report = test_run.outcome, parse_memcheck(test_run.outcome.errors)
        if not report.started:
            return PartResult(name, PartStatus.SKIPPED, "Valgrind could not start the program.")
        # A run that is cut short never reaches the code that frees.
        finished = not outcome.died and bool(outcome.output.strip())
        memory_faults = [each for each in report.memory_faults if finished or not each.is_leak]
        if outcome.crash and dies_elsewhere and memory_faults:
            fatal.append(memory_faults.pop())
        faults = dict.fromkeys(memory_faults, test_run) | faults
    if faults:
        facts, test_run = _facts(list(faults)), next(iter(faults.values()))
        shown = TestRun(test_run.input, replace(test_run.outcome, errors=""))
        example = Example(
            shown, "To see the details, put valgrind --leak-check=full before this command."
        )
        detail = f"Valgrind found {counted(len(facts), 'fault')}."
        return PartResult(name, PartStatus.FAIL, detail, (), facts[:_MOST_LISTED], example)
    if test_runs and all(
        t.outcome.ran and not t.outcome.died and t.outcome.output for t in test_runs
    ):
        return PartResult(name, PartStatus.PASS, "Valgrind found no error and no definite leak.")
    detail = (
        "We could not test for leaks, because your program does not finish a run. Fix that and "
        "check again."
    )
    crashes = tuple(f"Where it crashes: {fact}" for fact in _facts(fatal))
    return PartResult(name, PartStatus.BLOCKED, detail, (), crashes)


_RUN = "3 2 a.in b.in c.in"


def _bad_input(about: str, command: str, bad: str = "") -> TestInput:
    texts = {
        "a.in": "1 1 3\n2 3 1\n",
        "b.in": "3 0 4\n1 2 2\n",
        "c.in": "1 2 2\n1 4 0\n",
        "bad.in": bad,
    }
    words = tuple(command.split())
    files = tuple((name, text) for name, text in texts.items() if name in words)
    return TestInput(Part.BAD_INPUT.value, about, words, files)


BAD_INPUTS = (
    _bad_input("a missing file", "3 2 missing.in"),
    _bad_input("a missing file after a good one", "3 2 a.in missing.in"),
    _bad_input("an empty file", "3 2 bad.in"),
    _bad_input("an empty file among good ones", "3 2 bad.in a.in b.in -x 2 -o"),
    _bad_input("a letter for a unit count", "3 2 bad.in", "1 1 3\n2 x 1\n"),
    _bad_input("a letter for a weight", "3 2 a.in bad.in", "w 1 3\n"),
    _bad_input("a row that is too short", "3 2 bad.in", "1 1 3\n2 4\n"),
    _bad_input("a row that is too long", "3 2 bad.in", "1 1 3" + " 0" * 40 + "\n"),
    _bad_input("a row with the wrong total", "3 2 bad.in", "1 1 3\n2 3 3\n"),
    _bad_input("files with different totals", "3 2 a.in bad.in -o", "1 5 4\n"),
    _bad_input("a negative unit count", "3 2 bad.in", "1 -1 5\n"),
    _bad_input("no arguments", ""),
    _bad_input("no values", "a.in b.in"),
    _bad_input("no files", "3 2"),
    _bad_input("an operation and no files", "3 2 -o"),
    _bad_input("an unknown operation", f"{_RUN} -q"),
    *(
        _bad_input(f"{kind} with {about}", f"{_RUN} {kind} {count}")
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
