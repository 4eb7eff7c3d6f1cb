"""The two parts that are not about output: surviving bad input, and using memory soundly."""

from collections.abc import Sequence
from dataclasses import replace

from blotto_check.mistakes.model import Part
from blotto_check.program.assignments import OUT_OF_TIME
from blotto_check.program.runs import Ending, Outcome, TestInput, TestRun
from blotto_check.program.valgrind import MemoryFault, parse_memcheck
from blotto_check.report.model import Example, PartResult, PartStatus
from blotto_core.course_ga.operations import OperationKind
from blotto_core.errors import counted


def _kinds(test_run: TestRun) -> set[str]:
    return set(test_run.input.arguments) & set(OperationKind)


def _causes(test_runs: Sequence[TestRun]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (each.outcome.cause for each in test_runs))))


def bad_input_result(test_runs: Sequence[TestRun], valid: Sequence[TestRun]) -> PartResult:
    """Fails for a crash or a hang, unless the same operation also dies on `valid` input."""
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
        example = Example(faults[0], facts[0])
        return PartResult(name, PartStatus.FAIL, detail, (), facts, example, causes=_causes(faults))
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
_INVALID = "an invalid file"
_VALGRIND_COMMAND = "valgrind --leak-check=full --track-origins=yes"
NO_VALGRIND = "Valgrind is not installed. Install it to test for leaks."
_SKIPS = {
    Ending.NO_VALGRIND: NO_VALGRIND,
    Ending.SCRIPT: "The program is a script. Valgrind can only check a compiled program.",
    Ending.SANITIZED: (
        "The program was built with a sanitizer that valgrind cannot run beside. Build it without "
        "-fsanitize."
    ),
    Ending.STATIC: (
        "The program is linked statically, so valgrind cannot check it. Build it without -static."
    ),
}


def _facts(memory_faults: Sequence[MemoryFault]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(f"{each.what} {each.place}." for each in memory_faults))


def is_invalid(test_input: TestInput) -> bool:
    """Whether an input of the memory part is one that the program should refuse."""
    return test_input.about.startswith(_INVALID)


def _cannot_tell(detail: str) -> PartResult:
    return PartResult(Part.MEMORY.value, PartStatus.SKIPPED, detail, review=detail)


def _tool_failure(outcome: Outcome, dies_elsewhere: bool) -> str | None:
    """What went wrong in a valid run that may be the tool's fault, and not the program's."""
    report = parse_memcheck(outcome.errors)
    if not report.started:
        return f"{report.tool} could not start the program."
    if outcome.crash == "illegal instruction":
        return (
            f"{report.tool} does not know an instruction in the program. Build it without "
            "-march=native."
        )
    if outcome.stopped or (outcome.crash and not dies_elsewhere):
        return f"Only while its memory use was checked, the program {outcome.failure}."
    return None


def memory_result(test_runs: Sequence[TestRun], dies_elsewhere: bool) -> PartResult:
    """`dies_elsewhere`: whether another part already fails for a crash on valid input."""
    name = Part.MEMORY.value
    if skip := next((t.outcome.ending for t in test_runs if t.outcome.ending in _SKIPS), None):
        if skip == Ending.SCRIPT:
            return PartResult(name, PartStatus.SKIPPED, _SKIPS[skip])
        return _cannot_tell(_SKIPS[skip])
    faults: dict[MemoryFault, TestRun] = {}
    fatal: list[MemoryFault] = []
    tool, finished = "", []
    for test_run in (each for each in test_runs if each.outcome.ran):
        outcome, report = test_run.outcome, parse_memcheck(test_run.outcome.errors)
        tool, invalid = report.tool, is_invalid(test_run.input)
        crashed = outcome.crash or report.ended_the_run
        # A run that is cut short never reaches the code that frees.
        if is_whole := not (invalid or crashed or outcome.stopped) and bool(outcome.output.strip()):
            finished.append(test_run)
        memory_faults = [each for each in report.memory_faults if is_whole or not each.is_leak]
        # The fault that a program crashes on is charged to the part that saw the crash.
        if crashed and (dies_elsewhere or invalid) and memory_faults:
            last = memory_faults.pop()
            fatal += [] if invalid else [last]
        faults = dict.fromkeys(memory_faults, test_run) | faults
    if faults:
        facts, test_run = _facts(list(faults)), next(iter(faults.values()))
        how = f"put {_VALGRIND_COMMAND} before" if tool == "Valgrind" else "run"
        note = f"To see the details, {how} this command."
        if is_invalid(test_run.input):
            note = f"This is {test_run.input.about}. Your program should refuse it. {note}"
        example = Example(TestRun(test_run.input, replace(test_run.outcome, errors="")), note)
        causes = tuple(sorted({"leak" if each.is_leak else "memory-error" for each in faults}))
        detail = f"{tool} found a fault in {counted(len(facts), 'place')}."
        listed = facts[:_MOST_LISTED]
        return PartResult(name, PartStatus.FAIL, detail, (), listed, example, causes=causes)
    valid = [each for each in test_runs if not is_invalid(each.input)]
    for test_run in valid:
        if test_run.outcome.ran and (failure := _tool_failure(test_run.outcome, dies_elsewhere)):
            return _cannot_tell(failure)
    if valid and finished == valid:
        return PartResult(name, PartStatus.PASS, f"{tool} found no error and no definite leak.")
    detail = (
        "We could not test for leaks, because your program does not finish a run. Fix that and "
        "check again."
    )
    crashes = tuple(f"Where it crashes: {fact}" for fact in _facts(fatal))
    return PartResult(name, PartStatus.BLOCKED, detail, (), crashes)


def memory_remarks(test_runs: Sequence[TestRun]) -> list[str]:
    """Leaks on the way out after invalid input, which cost nothing."""
    refusals = (t.outcome for t in test_runs if is_invalid(t.input) and not t.outcome.died)
    leaks = [f for each in refusals for f in parse_memcheck(each.errors).memory_faults if f.is_leak]
    return [
        f"When your program refuses an invalid file, it leaks. {fact}" for fact in _facts(leaks)
    ]


_RUN = "3 2 a.in b.in c.in"


def _bad_input(about: str, command: str, bad: str = "", part: Part = Part.BAD_INPUT) -> TestInput:
    texts = {
        "a.in": "1 1 3\n2 3 1\n",
        "b.in": "3 0 4\n1 2 2\n",
        "c.in": "1 2 2\n1 4 0\n",
        "bad.in": bad,
    }
    words = tuple(command.split())
    files = tuple((name, text) for name, text in texts.items() if name in words)
    return TestInput(part.value, about, words, files)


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
    _bad_input("-x 2 with one file", "3 2 a.in -x 2"),
    _bad_input("-d 1 with one file", "3 2 a.in -d 1"),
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
    # A count that is missing leaves memory unset, which only valgrind can see.
    _bad_input(f"{_INVALID} whose first row is short", "3 2 bad.in", "2 4\n1 1 3\n", Part.MEMORY),
    _bad_input(f"{_INVALID} whose last row is short", "3 2 bad.in", "1 1 3\n2 4\n", Part.MEMORY),
)
