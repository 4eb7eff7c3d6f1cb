"""The assignments that a program can be checked on, and what their checks share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module

from blotto_check.program.runs import EXECUTABLES, Rerun, TestInput, TestRun
from blotto_check.report.model import (
    ProgramReport,
)
from blotto_core.errors import quoted
from blotto_core.rules import PUBLISHED, Course

OUT_OF_TIME = (
    "We could not finish testing this, because your program was too slow. Look for a loop that "
    "never ends."
)
STARTER_CODE = "Is it still the starter code?"


@dataclass(frozen=True)
class Assignment:
    name: str
    points: Mapping[str, float]
    """Every part, in order, with its usual worth."""
    seconds: float
    """The usual limit on one run."""
    runs_are_quick: bool
    inputs: Callable[[int], Sequence[TestInput]]
    make_report: Callable[[Sequence[TestRun], Rerun | None], ProgramReport]
    """With the program at hand, further inputs can be tried on it."""
    course: Course = PUBLISHED
    """The rules that its inputs and its report follow."""
    warnings: Callable[[int], Sequence[str]] = lambda seed: ()
    """For whoever set the rules: those that the inputs of a seed do not test."""

    @property
    def executable(self) -> str:
        return EXECUTABLES[self.name]


def assignment_named(name: str, course: Course = PUBLISHED) -> Assignment:
    """Imported only now, as the equilibrium assignment needs the solvers."""
    assignment: Assignment = import_module(f"blotto_check.program.{name}").assignment_for(course)
    return assignment


def cause_of(test_run: TestRun) -> str:
    """The id of the cause of a wrong result that no known mistake explains."""
    return test_run.outcome.cause or "unknown"


def starter_code_message(test_runs: Sequence[TestRun]) -> str | None:
    """A sentence, if what the program prints for these valid inputs never depends on them."""
    outputs = {test_run.outcome.output.strip() for test_run in test_runs}
    if (
        len(outputs) != 1
        or len(test_runs) < 2
        or any(test_run.outcome.died for test_run in test_runs)
    ):
        return None
    if text := outputs.pop():
        what = f"prints {quoted(text)} for every input"
    else:
        failure = test_runs[0].outcome.failure
        what = "prints nothing" + (f", and it {failure}" if failure else "")
    return f"Your program {what}. {STARTER_CODE}"
