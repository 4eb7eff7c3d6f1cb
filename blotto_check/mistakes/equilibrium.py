"""The known mistakes of a Blotto. Each is named only if it accounts for a whole part's answers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from blotto_check.mistakes.model import MistakeText
from blotto_core.game import Objective

if TYPE_CHECKING:
    from blotto_check.program.equilibrium import Answer

OTHER = {Objective.WIN: Objective.SCORE, Objective.SCORE: Objective.WIN}
_NEAR = 5e-3


@dataclass(frozen=True, eq=False)
class EquilibriumMistake(MistakeText):
    fits: Callable[[Sequence[Answer]], bool]


def _is_near(answer: Answer) -> bool:
    return answer.truth is not None and answer.truth.response.exploitability < _NEAR


def _verifies(answers: Sequence[Answer]) -> bool:
    return not any(each.finds for each in answers)


def _is_rounded(answer: Answer) -> bool:
    """Whether it is an equilibrium but for the last digits printed."""
    rows = [line.split(",") for line in answer.test_run.outcome.output.split()]
    if answer.truth or not rows:
        return _is_near(answer)
    try:
        return 1e-6 < abs(sum(float(row[-1]) for row in rows) - 1) < _NEAR
    except ValueError:
        return False


EQUILIBRIUM_MISTAKES = (
    EquilibriumMistake(
        "always-passes",
        "prints the word PASSED for every strategy",
        "print it only for an equilibrium",
        "Check the test in --verify, and your message for a failure. Even NOT PASSED contains "
        "the word.",
        lambda answers: _verifies(answers) and all(each.claims_equilibrium for each in answers),
    ),
    EquilibriumMistake(
        "never-passes",
        "rejects every strategy in --verify, even a true equilibrium",
        "print PASSED for an equilibrium",
        "Where you compare an allocation's result with an even result, allow a gain of 1e-6 for "
        "rounding.",
        lambda answers: _verifies(answers) and not any(each.claims_equilibrium for each in answers),
    ),
    EquilibriumMistake(
        "other-objective",
        "mixes up --win and --score",
        "count games won for --win, and points scored for --score",
        "Check where --win and --score choose the payoff.",
        lambda answers: all(
            each.objective in OTHER and not each.under(OTHER[each.objective]).fault
            for each in answers
        ),
    ),
    EquilibriumMistake(
        "loose-tolerance",
        "passes strategies that are close to an equilibrium, but not close enough",
        "reject a strategy if any allocation gains more than 1e-6 against it",
        "Check your tolerance, and that you compare it with the best allocation's gain.",
        lambda answers: (
            _verifies(answers)
            and all(each.claims_equilibrium and _is_near(each) for each in answers if each.fault)
        ),
    ),
    EquilibriumMistake(
        "imprecise",
        "prints probabilities for --find that are nearly right, but not within the tolerance",
        "print an equilibrium that is right to within 1e-6",
        "Print 10 or more digits, and check that you do not leave out small probabilities.",
        lambda answers: all(each.finds and _is_rounded(each) for each in answers if each.fault),
    ),
)
