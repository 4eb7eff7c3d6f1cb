"""Allocations against allocations, many at once.

Results are worked out as an advantage, the payoff less the even result. That makes every table
antisymmetric and self-play exactly zero, except for score in a game with no constant total.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from blotto_core.errors import BlottoError, check_type
from blotto_core.game import Allocation, Game, Objective, TwoSidedGame, sides_of
from blotto_core.strategy import Strategy, check_strategies

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.float64]

# Blocks of this size stay in the processor's cache.
_BLOCK_CELLS = 2**20
_NARROWEST_BLOCK = 64
EQUAL_POINTS = 1e-9
"""Under the caller's own rule, points this close are a draw."""


def as_array(allocations: Sequence[Allocation]) -> Ints:
    """One row for each allocation."""
    return np.array(allocations, dtype=np.int32)


def as_allocation(counts: Ints) -> Allocation:
    """A row of an array, as a tuple of Python ints."""
    return tuple(counts.tolist())


def lead(own: Ints, other: Ints, objective: Objective) -> NDArray[Any]:
    """On one battlefield, the share that `own` units take less the share that `other` take."""
    if objective != Objective.LOTTERY:
        return np.asarray(np.sign(own - other))
    mine, theirs = np.square(own, dtype=float), np.square(other, dtype=float)
    result: Floats = (mine - theirs) / np.maximum(mine + theirs, 1)
    return result


def _field_table(game: Game, battlefield: int, counts: Ints, against: Ints) -> NDArray[np.int8]:
    """1 where `counts` take the battlefield from `against`, -1 where they lose it, else 0."""
    rules = game.course.battle
    if rules.lead == rules.ratio == 1:
        return np.asarray(np.sign(counts[:, None] - against), np.int8)

    def needed(units: Ints) -> Ints:
        distinct, places = np.unique(units, return_inverse=True)
        return np.array([rules.units_to_take(battlefield, n) for n in distinct.tolist()])[places]

    wins, losses = counts[:, None] >= needed(against), needed(counts)[:, None] <= against
    return np.asarray(wins.view(np.int8) - losses.view(np.int8))


def _with_streaks(takers: Iterable[NDArray[np.int8]], length: int) -> Iterator[NDArray[np.int8]]:
    """Each battlefield's taker, once a streak has given its side all the rest."""
    recent: deque[NDArray[np.int8]] = deque()
    window: Any = 0
    for taker in takers:
        if len(recent) == length:
            # Arithmetic, as np.where is several times slower on bytes.
            taker += (np.abs(window) == length).view(np.int8) * (recent[-1] - taker)
            window -= recent.popleft()
        window += taker
        recent.append(taker)
        yield taker


def _named_rule_margins(
    game: Game, takers: Iterable[NDArray[np.int8]], objective: Objective
) -> NDArray[Any]:
    rules, number = game.course.battle, np.min_scalar_type(-2 * game.total_value - 1).type
    takers = _with_streaks(takers, rules.streak) if rules.streak else takers
    is_total_needed = rules.first_to or (objective == Objective.SCORE and rules.ties == "nobody")
    # The difference of the two sides' points, and their sum.
    margins: Any = number(0)
    totals: Any = number(0 if is_total_needed else game.total_value)
    for value, taker in zip(game.values, takers, strict=True):
        stake: Any = number(value)
        if rules.first_to:
            target = min(2 * rules.first_to, 2 * game.total_value)
            stake = stake * (totals + np.abs(margins) < target)
        margins = margins + stake * taker
        if is_total_needed:
            totals = totals + (stake * np.abs(taker) if rules.ties == "nobody" else stake)
    return np.asarray(
        margins + (totals - game.total_value) if objective == Objective.SCORE else margins
    )


def own_rule_points(game: Game, own: Ints, other: Ints) -> Floats:
    """The points that the caller's rule gives `own`, checked. The two arrays broadcast."""
    assert game.rule is not None
    shape = np.broadcast_shapes(own.shape, other.shape)[:-1]
    # Wide copies, so that the rule can neither overflow nor change ours.
    points = np.asarray(game.rule(own.astype(np.int64), other.astype(np.int64)))
    if points.shape != shape or points.dtype.kind not in "biuf" or not np.isfinite(points).all():
        raise BlottoError(
            f"your rule must return one finite number for each battle, as an array of shape "
            f"{shape}; sum over the last axis, which is the battlefields"
        )
    return points.astype(float)


def _own_rule_margins(game: Game, rows: Ints, columns: Ints, objective: Objective) -> Floats:
    own = own_rule_points(game, rows[:, None], columns[None])
    if objective == Objective.SCORE:
        return 2 * own - game.total_value
    margins = own - own_rule_points(game, columns[None], rows[:, None])
    return np.where(np.abs(margins) <= EQUAL_POINTS, 0.0, margins)


def margin_blocks(
    game: Game, rows: Ints, columns: Ints, objective: Objective = Objective.SCORE
) -> Iterator[tuple[slice, NDArray[Any]]]:
    """Twice each row's advantage against each column, some columns at a time.

    For win that is 1, 0 or -1. Otherwise it is twice the row's points less the total value, which
    is its points less the column's if the game has a constant total.

    A battlefield sees few distinct unit counts, so each gets one lookup row, and the rows are
    summed in the narrowest type that holds the total value.
    """
    game.check_objective(objective)
    narrow = np.min_scalar_type(-game.total_value - 1)
    dtype = np.dtype(float) if objective == Objective.LOTTERY else narrow
    levels = [np.unique(counts, return_inverse=True) for counts in rows.T]
    width = max(_NARROWEST_BLOCK, _BLOCK_CELLS // max(len(rows), 1))
    width = max(width // game.battlefields, 1) if game.rule else width
    for start in range(0, len(columns), width):
        block = columns[start : start + width]
        if game.is_plain:
            margins = np.zeros((len(rows), len(block)), dtype)
            for value, (counts, lookup), against in zip(game.values, levels, block.T, strict=True):
                table = (value * lead(counts[:, None], against, objective)).astype(dtype)
                margins += table.take(lookup, axis=0)
        elif game.rule:
            margins = _own_rule_margins(game, rows, block, objective)
        else:
            takers = (
                _field_table(game, number, counts, block[:, number]).take(lookup, axis=0)
                for number, (counts, lookup) in enumerate(levels)
            )
            margins = _named_rule_margins(game, takers, objective)
        yield (
            slice(start, start + len(block)),
            np.sign(margins) if objective == Objective.WIN else margins,
        )


def outcomes(game: Game, rows: Ints, columns: Ints) -> NDArray[np.int8]:
    """1 where the row beats the column, 0 for a draw and -1 for a loss."""
    table = np.empty((len(rows), len(columns)), np.int8)
    for span, block in margin_blocks(game, rows, columns, Objective.WIN):
        table[:, span] = block
    return table


def advantage_table(game: Game, rows: Ints, columns: Ints, objective: Objective) -> Floats:
    """What each row gains against each column, above the even result."""
    return np.hstack([block / 2 for _, block in margin_blocks(game, rows, columns, objective)])


def advantages(game: Game, rows: Ints, opponent: Strategy, objective: Objective) -> Floats:
    """What each row gains against the opponent, above the even result."""
    columns, chances = as_array(opponent.allocations), np.array(opponent.probabilities)
    gains = np.zeros(len(rows))
    height = _BLOCK_CELLS // _NARROWEST_BLOCK
    for top in range(0, len(rows), height):
        for span, block in margin_blocks(game, rows[top : top + height], columns, objective):
            gains[top : top + height] += block @ chances[span]
    return gains / 2


def expected_payoff(
    game: Game | TwoSidedGame,
    strategy: Strategy,
    opponent: Strategy,
    objective: Objective | str = Objective.WIN,
) -> float:
    """What `strategy` gets against `opponent` on average: wins, or points."""
    check_strategies(strategy, opponent)
    check_type(objective, str, "win, score or lottery")
    objective, sides = Objective(objective), sides_of(game)
    sides[0].check(strategy[0][0])
    sides[-1].check(opponent[0][0])
    gains = advantages(sides[0], as_array(strategy.allocations), opponent, objective)
    return sides[0].even_result(objective) + float(gains @ strategy.probabilities)


def expected_wins(game: Game | TwoSidedGame, strategy: Strategy, opponent: Strategy) -> float:
    """The chance that `strategy` beats `opponent`, a draw counting half."""
    return expected_payoff(game, strategy, opponent)
