"""Every argument of the public solvers, evolution and dynamics, given a wrong value."""

from dataclasses import fields
from inspect import signature

import numpy as np
import pytest

from blotto_core import BlottoError, Population, Strategy
from blotto_core.dynamics import fictitious_play, moran, replicator
from blotto_core.evolve import Settings, evolve
from blotto_core.solve import TwoSidedGame, best_response, find_equilibrium, solve_game
from tests.support import GAME, A, B

NAN, INF = float("nan"), float("inf")
NEVER_RIGHT = [object(), "nonsense", [[1], "x"], NAN, 1j, np.ones((2, 2))]
ALSO_WRONG = {
    "game": [None, A, [4, 3, 2, 1]],
    "opponent": [None, (4, 2, 2, 2), Strategy.pure([5, 5]), Population(GAME)],
    "objective": [None, 1],
    "seconds": [-1, "1"],
    "tolerance": [None, -1, INF, 10**400, "1e-6"],
    "seed": [None, 1.0, "1"],
    "settings": [None, "classic", {}],
    "start": [None, A, [(4, 2, 2, 2)], [Strategy.pure([5, 5])]],
    "field": [(4, 2, 2, 2), Strategy.pure([5, 5]), Population(GAME)],
    "population": [None, [A, B], A, Population(GAME)],
    "times": [None, [10**400], [INF]],
    "shares": [[1], [10**400, 1]],
    "size": [20.0, "20", 1, 10**400],
    "rows": [4.0, 0, None],
    "elite": [1.0, -1, 21],
    "newcomers": [1.5, 20],
    "restart_after": [2.5, -1],
    "crossover_rate": ["1", None, 1.5],
    "mutation_rate": ["1", None, -0.1],
    "mutations": [None, "move", ("jump",), {"move"}],
    "shake": ["no", None, 2, 1.0],
}
PAIR = {"population": Population(GAME, [A, B]), "times": [0, 1]}
GOOD_CALLS = {
    best_response: {"game": GAME, "opponent": A},
    find_equilibrium: {"game": GAME},
    solve_game: {"game": GAME},
    evolve: {"game": GAME, "settings": Settings()},
    Settings: {},
    replicator: PAIR,
    moran: PAIR,
    fictitious_play: PAIR,
}


@pytest.mark.parametrize(
    ("function", "name"),
    [(each, name) for each in GOOD_CALLS for name in signature(each).parameters],
)
def test_a_bad_argument_raises_blotto_error(function, name):
    for bad in NEVER_RIGHT + ALSO_WRONG.get(name, []):
        with pytest.raises(BlottoError):
            function(**GOOD_CALLS[function] | {name: bad})


def test_the_message_names_the_argument_and_what_it_should_be():
    with pytest.raises(BlottoError, match=r"size is 20\.0; expected a whole number .* 2 to 200"):
        Settings(size=20.0)
    with pytest.raises(BlottoError, match=r"game is TwoSidedGame.*; expected a Game$"):
        find_equilibrium(TwoSidedGame(GAME, 9))


def test_numpy_numbers_lists_and_negative_seeds_are_fine():
    settings = Settings(size=np.int64(20), mutations=["move"], mutation_rate=np.float32(0.5))
    assert settings == Settings(mutations=("move",), mutation_rate=0.5)
    assert {type(getattr(settings, each.name)) for each in fields(settings)} == {
        str,
        int,
        float,
        bool,
        tuple,
    }
    assert find_equilibrium(GAME, seed=-1).exploitability <= 1e-6
    assert best_response(GAME, [A], seed=np.int8(3)) == best_response(GAME, A)
