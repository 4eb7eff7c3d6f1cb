"""Noticing a program that does no work at all."""

from collections.abc import Sequence

from blotto_check.program.examination import Trial
from blotto_core.errors import quoted


def idleness(trials: Sequence[Trial]) -> str | None:
    """A sentence, if what the program prints for these valid inputs never depends on them."""
    outputs = {trial.outcome.output.strip() for trial in trials}
    if len(outputs) != 1 or len(trials) < 2 or any(trial.outcome.died for trial in trials):
        return None
    if text := outputs.pop():
        what = f"prints {quoted(text)} whatever its input"
    else:
        failure = trials[0].outcome.failure
        what = "prints nothing" + (f": it {failure}" if failure else "")
    return f"The program {what}. Is it still the starter code?"
