"""The games that every Blotto must solve, and the strategies that it must judge."""

import random
from collections.abc import Iterator
from functools import lru_cache

from blotto_check.program.examination import Probe
from blotto_core.formats.equilibrium_csv import format_equilibrium
from blotto_core.game import Game, Objective, share_out
from blotto_core.solve import best_response, find_equilibrium
from blotto_core.strategy import Strategy, from_legal_rows

REQUIRED = ("find-win", "find-score", "verify-win", "verify-score")
OPTIONAL = ("lottery", "tolerance")
OTHER = {Objective.WIN: Objective.SCORE, Objective.SCORE: Objective.WIN}

_SOLVED_TO = 1e-9
_CLEAR_MISS = 1e-3


def _games(rng: random.Random) -> list[Game]:
    """Smallest first. No battlefield is worth half the points, which would make win trivial."""
    low = rng.randint(2, 4)
    return [
        Game([1, 1, 1], 5),
        Game(rng.sample([low, low + 1, low + 2], 3), rng.randint(7, 12)),
        Game(rng.sample([2, 3, 4, 5], 4), rng.randint(5, 7)),
        Game([1, 2, 3, 4], 10),
    ]


@lru_cache(maxsize=32)
def _solved(game: Game, objective: Objective) -> Strategy:
    return find_equilibrium(game, objective, tolerance=_SOLVED_TO).strategy


def exploitability(game: Game, strategy: Strategy, objective: Objective) -> float:
    return best_response(game, strategy, objective).exploitability


def _nudged(game: Game, objective: Objective, gain: float) -> Strategy:
    """An equilibrium with some probability moved to one of its rows, until about `gain` is lost."""
    exact = _solved(game, objective)
    row = max(exact.allocations, key=lambda a: exploitability(game, Strategy.pure(a), objective))

    def moved(share: float) -> Strategy:
        return from_legal_rows([*((a, chance * (1 - share)) for a, chance in exact), (row, share)])

    low, high = 0.0, 0.5
    for _ in range(32):
        middle = (low + high) / 2
        is_short = exploitability(game, moved(middle), objective) < gain
        low, high = (middle, high) if is_short else (low, middle)
    return from_legal_rows((a, round(chance, 13)) for a, chance in moved(high) if chance > 1e-12)


def _find(part: str, game: Game, objective: Objective, *extra: str) -> Probe:
    words = ("--find", *extra, f"--{objective}", "--units", *map(str, (game.units, *game.values)))
    return Probe(part, f"a game of {game.allocation_count} allocations", words)


def _verify(
    part: str, about: str, game: Game, objective: Objective, strategy: Strategy, *extra: str
) -> Probe:
    words = ("--verify", *extra, f"--{objective}", *map(str, game.values))
    return Probe(part, about, words, stdin=format_equilibrium(strategy))


def _verifications(games: list[Game], objective: Objective) -> Iterator[Probe]:
    part, other = f"verify-{objective}", OTHER[objective]
    for game in games:
        yield _verify(part, "a true equilibrium", game, objective, _solved(game, objective))
    even = Strategy.pure(share_out(games[0].units, games[0].values))
    yield _verify(part, "a single allocation", games[0], objective, even)
    for game, gain in ((games[0], 2e-3), (games[1], 2e-5)):
        yield _verify(part, "a near miss", game, objective, _nudged(game, objective, gain))
    for game in games[2:]:
        if exploitability(game, strategy := _solved(game, other), objective) > _CLEAR_MISS:
            yield _verify(part, f"an equilibrium for {other}", game, objective, strategy)


def _extras(game: Game) -> Iterator[Probe]:
    lottery, win = Objective.LOTTERY, Objective.WIN
    yield _find("lottery", game, lottery)
    yield _verify("lottery", "a true equilibrium", game, lottery, _solved(game, lottery))
    yield _verify("lottery", "an equilibrium for win", game, lottery, _solved(game, win))
    for about, gain, tolerance in (("loose", 1e-3, "0.01"), ("tight", 3e-7, "0.00000001")):
        near = _nudged(game, win, gain)
        yield _verify(
            "tolerance", f"a {about} tolerance", game, win, near, "--tolerance", tolerance
        )
    yield _find("tolerance", game, win, "--tolerance", "0.001")


@lru_cache(maxsize=4)
def probes(seed: int) -> list[Probe]:
    games = _games(random.Random(seed))
    return [
        *(_find(f"find-{each}", game, each) for each in OTHER for game in games),
        *(probe for each in OTHER for probe in _verifications(games, each)),
        *_extras(games[0]),
    ]
