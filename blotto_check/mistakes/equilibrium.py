"""The known mistakes of a Blotto. Each is named only if it accounts for a whole part's answers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from blotto_check.mistakes.model import MistakeText
from blotto_core.game import Allocation, Objective
from blotto_core.scoring import advantages, as_array
from blotto_core.strategy import Strategy

if TYPE_CHECKING:
    from blotto_check.program.equilibrium import Answer

OTHER = {Objective.WIN: Objective.SCORE, Objective.SCORE: Objective.WIN}
_NEAR = 5e-3
_NOISE = 1e-9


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


def _is_noisy(answer: Answer) -> bool:
    """Whether it is an equilibrium but for rows whose probability is 0, or just below."""

    def is_noise(line: str) -> bool:
        try:
            return -_NOISE < float(line.rpartition(",")[2]) <= 0
        except ValueError:
            return False

    kept = (line for line in answer.test_run.outcome.output.splitlines() if not is_noise(line))
    return answer.finds and not answer.printing("\n".join(kept)).fault


def _tries_only(
    answers: Sequence[Answer], rivals: Callable[[Strategy], Sequence[Allocation]]
) -> bool:
    """Whether every verdict is what trying only these allocations would give."""

    def passes(each: Answer) -> bool:
        assert each.strategy
        tried = as_array(rivals(each.strategy))
        return bool(
            advantages(each.game, tried, each.strategy, each.objective).max() <= each.tolerance
        )

    return _verifies(answers) and all(each.claims_equilibrium == passes(each) for each in answers)


def _all_on_first(strategy: Strategy) -> Allocation:
    return (strategy.units, *[0] * (strategy.battlefields - 1))


EQUILIBRIUM_MISTAKES = (
    EquilibriumMistake(
        "always-passes",
        "prints the word PASSED for every strategy that we gave it, even very bad ones",
        "print it only for an equilibrium",
        "Check the test in --verify, and your message for a failure. Even NOT PASSED contains "
        "the word.",
        lambda answers: _verifies(answers) and all(each.claims_equilibrium for each in answers),
    ),
    EquilibriumMistake(
        "never-passes",
        "rejects every strategy that we gave to --verify, even true equilibria",
        "print PASSED for an equilibrium",
        "Where you compare an allocation's result with an even result, allow a gain of 1e-6 for "
        "rounding.",
        lambda answers: _verifies(answers) and not any(each.claims_equilibrium for each in answers),
    ),
    EquilibriumMistake(
        "other-objective",
        "mixes up --win and --score",
        "count battles won for --win, and points scored for --score",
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
        "support-only",
        "tries only the strategy's own allocations against it in --verify",
        "try every allocation of the units",
        "In --verify, loop over all allocations, as you do in --find, not over the input's rows.",
        lambda answers: _tries_only(answers, lambda strategy: strategy.allocations),
    ),
    EquilibriumMistake(
        "first-allocation-only",
        "tries only one allocation in --verify, the one with all units on one battlefield",
        "try every allocation of the units",
        "In --verify, print PASSED after the loop over the allocations, and not inside it.",
        lambda answers: (
            _tries_only(answers, lambda strategy: [_all_on_first(strategy)])
            or _tries_only(answers, lambda strategy: [_all_on_first(strategy)[::-1]])
        ),
    ),
    EquilibriumMistake(
        "solver-noise",
        "finds an equilibrium, but also prints rows whose probability is 0 or just below 0",
        "print only rows with a probability above 0",
        "A solver returns numbers such as -2e-14 in place of 0. Leave out every row whose "
        "probability is below 1e-12.",
        lambda answers: all(_is_noisy(each) for each in answers if each.fault),
    ),
    EquilibriumMistake(
        "imprecise",
        "prints probabilities for --find that are nearly right, but not within the tolerance",
        "print an equilibrium that is right to within 1e-6",
        "Print 10 or more digits, and check that you do not leave out small probabilities.",
        lambda answers: all(each.finds and _is_rounded(each) for each in answers if each.fault),
    ),
)
