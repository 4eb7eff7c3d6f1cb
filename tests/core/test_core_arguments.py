"""Every name of the public API answers a wrong argument with BlottoError."""

from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

import blotto_core
from blotto_core import BlottoError, Game, Population, Strategy, format_strategy
from tests.support import CASES, GAME, A, B

ROW = ((4, 2, 2, 2), 1)
# A right call for each name, and for each method that takes arguments.
CALLS = {
    "Game": (Game, [4, 3], 10, ["hill", "mill"]),
    "Game.check": (GAME.check, ROW[0]),
    "Game.even_result": (GAME.even_result, "win"),
    "Strategy": (Strategy, [ROW]),
    "Strategy.pure": (Strategy.pure, ROW[0]),
    "Strategy.with_row": (A.with_row, *ROW),
    "Population": (Population, GAME, [A, B]),
    "Population.append": (lambda strategy: Population(GAME).append(strategy), A),
    "Population.drop": (lambda count: Population(GAME, [A, B]).drop(count), 1),
    "crossover": (blotto_core.crossover, A, B),
    "expected_payoff": (blotto_core.expected_payoff, GAME, A, B, "score"),
    "expected_wins": (blotto_core.expected_wins, GAME, A, B),
    "format_population": (blotto_core.format_population, [[ROW]]),
    "format_strategy": (format_strategy, [ROW]),
    "read_strategy": (blotto_core.read_strategy, CASES / "handout_1/a.in"),
    "run": (blotto_core.run, Population(GAME, [A, B]), "-o"),
}
NEVER_RIGHT = [None, object(), 1j, [None], Strategy]
SELDOM_RIGHT = [
    *("1", "", "a\0", "\ud800", b"1", 1.5, -1, 10**400, float("nan"), Decimal("sNaN"), [], {1: 2}),
    *(np.array(1), np.ones((2, 2)), A, GAME, Population(GAME), Strategy.pure([1])),
]


def with_one_part_replaced(parts, wrong):
    """Each way to put `wrong` in the place of a part, at any depth."""
    for place, part in enumerate(parts):
        inner = with_one_part_replaced(part, wrong) if isinstance(part, list | tuple) else ()
        for changed in (wrong, *inner):
            yield [*parts[:place], changed, *parts[place + 1 :]]


def test_the_table_covers_the_public_api():
    assert {name.partition(".")[0] for name in CALLS} == set(blotto_core.__all__) - {"BlottoError"}


@pytest.mark.parametrize("name", CALLS)
def test_a_wrong_argument_raises_our_own_error(name):
    call, *right = CALLS[name]
    call(*right)
    for wrong in NEVER_RIGHT:
        for arguments in with_one_part_replaced(right, wrong):
            with pytest.raises(BlottoError):
                call(*arguments)
    for wrong in SELDOM_RIGHT:
        for arguments in with_one_part_replaced(right, wrong):
            with suppress(BlottoError):
                call(*arguments)


def test_a_weight_in_quotes_is_shown_beside_a_right_one():
    with pytest.raises(BlottoError, match=r"as \(\(5, 5\), 1.0\), but got \(\(5, 5\), '1'\)"):
        Strategy([((5, 5), "1")])


@pytest.mark.parametrize("weight", [Fraction(1, 2), Decimal("0.5"), np.float32(0.5)])
def test_any_kind_of_number_is_a_weight(weight):
    rows = [(np.array([5, 5]), weight)]
    assert format_strategy(rows) == format_strategy(Strategy(rows)) == "0.5 5 5\n"
