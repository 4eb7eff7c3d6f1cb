"""The known mistakes of a Blotto. Each is named only if it accounts for a whole part's answers."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from blotto_check.program.equilibrium.answers import Answer
from blotto_check.program.equilibrium.probes import OTHER

_NEAR = 5e-3


class Pattern(NamedTuple):
    id: str
    explanation: str
    where: str
    fits: Callable[[Sequence[Answer]], bool]


def _is_near(answer: Answer) -> bool:
    return answer.truth is not None and answer.truth.response.exploitability < _NEAR


def _verifies(answers: Sequence[Answer]) -> bool:
    return not any(each.finds for each in answers)


def _is_rounded(answer: Answer) -> bool:
    """Whether it is an equilibrium but for the last digits printed."""
    rows = [line.split(",") for line in answer.trial.outcome.output.split()]
    if answer.truth or not rows:
        return _is_near(answer)
    try:
        return 1e-6 < abs(sum(float(row[-1]) for row in rows) - 1) < _NEAR
    except ValueError:
        return False


PATTERNS = (
    Pattern(
        "always-passes",
        "--verify prints the word PASSED for every strategy.",
        "The test itself, and the message for a failure: even NOT PASSED contains the word.",
        lambda answers: _verifies(answers) and all(each.claims_equilibrium for each in answers),
    ),
    Pattern(
        "never-passes",
        "--verify rejects every strategy, true equilibria too.",
        "The comparison with the even result: allow a gain of 1e-6 for rounding.",
        lambda answers: _verifies(answers) and not any(each.claims_equilibrium for each in answers),
    ),
    Pattern(
        "other-objective",
        "The answers are right for the other objective: win and score are mixed up.",
        "Where --win and --score choose the payoff.",
        lambda answers: all(
            each.objective in OTHER and not each.under(OTHER[each.objective]).fault
            for each in answers
        ),
    ),
    Pattern(
        "loose-tolerance",
        "--verify passes strategies that lose a little more than the tolerance.",
        "The tolerance: it is 1e-6, and applies to the best allocation's gain.",
        lambda answers: (
            _verifies(answers)
            and all(each.claims_equilibrium and _is_near(each) for each in answers if each.fault)
        ),
    ),
    Pattern(
        "imprecise",
        "--find prints probabilities that are nearly right, but not within the tolerance.",
        "How many digits are printed (use 10 or more), and whether small probabilities are lost.",
        lambda answers: all(each.finds and _is_rounded(each) for each in answers if each.fault),
    ),
)
