"""The best response to a strategy, by the cheapest method that can prove it."""

import math
from dataclasses import dataclass, replace

from blotto_core.game import Allocation, Game, Objective, TwoSidedGame, sides_of
from blotto_core.population import Population
from blotto_core.scoring import advantages, as_allocation, as_array
from blotto_core.solve import milp
from blotto_core.solve.arguments import (
    check_type,
    checked_number,
    checked_objective,
    checked_opponent,
    checked_seed,
)
from blotto_core.solve.knapsack import knapsack_response
from blotto_core.solve.listing import all_allocations, can_list
from blotto_core.solve.local_search import search_response, search_under_any_rules
from blotto_core.stored_ids import stored
from blotto_core.strategy import Strategy

_MOST_LISTED_WORK = 3 * 10**10
QUICKLY_LISTED_WORK = 2 * 10**8
_PROOF_SECONDS, _PROOF_SLACK = 10.0, 1e-9
_ROUNDING = 1e-13


@stored("allocation payoff exploitability ceiling exact method")
@dataclass(frozen=True)
class Response:
    """An allocation and what it gains. Unless `exact`, a better one may exist."""

    allocation: Allocation
    payoff: float
    exploitability: float
    """The gain above the even result. Only a lower bound unless `exact`.

    It is NaN for score in a game whose points have no constant total.
    """
    ceiling: float
    """No allocation gains more than this."""
    exact: bool
    method: str


def listing_work(game: Game, rows: int) -> int:
    """About how many steps it takes to try every allocation against so many rows."""
    return game.allocation_count * game.battlefields * (rows + 30)


def _as_response(
    game: Game, allocation: Allocation, opponent: Strategy, objective: Objective, method: str
) -> Response:
    """An allocation as a response, marked exact until a caller says otherwise."""
    gain = float(advantages(game, as_array([allocation]), opponent, objective)[0])
    # A strategy's own rows average 0 against it, so only a weaker side gains less than 0.
    least = gain if game.units < opponent.units else max(gain, 0.0) + 0.0
    least = least if game.has_equilibrium(objective) else math.nan
    return Response(allocation, game.even_result(objective) + gain, least, least, True, method)


def _listed(game: Game, opponent: Strategy, objective: Objective) -> Response:
    rows = all_allocations(game)
    best = as_allocation(rows[advantages(game, rows, opponent, objective).argmax()])
    return _as_response(game, best, opponent, objective, "every allocation tried")


def _searched_win(game: Game, opponent: Strategy, seconds: float, seed: int) -> Response:
    best = _as_response(
        game, search_response(game, opponent, seed), opponent, Objective.WIN, "search"
    )
    ceiling = 1.0
    if best.payoff >= 1 - _ROUNDING:
        return replace(best, method="it beats every row")
    if seconds and game.is_plain and len(opponent) <= milp.MOST_ROWS:
        allocation, ceiling = milp.milp_response(game, opponent, seconds)
        if allocation:
            found = _as_response(game, allocation, opponent, Objective.WIN, "search")
            best = max(best, found, key=lambda each: each.payoff)
        if abs(best.payoff - ceiling) <= _PROOF_SLACK:
            return replace(best, method="integer program")
    # A ceiling below a gain already found is rounding error in the solver, and proves nothing.
    most = ceiling - 0.5
    return replace(best, exact=False, ceiling=most if most > best.exploitability else 0.5)


def response_to(
    game: Game,
    opponent: Strategy,
    objective: Objective,
    seconds: float = _PROOF_SECONDS,
    seed: int = 0,
) -> Response:
    """`best_response` with the game's units, however many the opponent has, and no checks."""
    if objective != Objective.WIN and game.is_plain:
        best = knapsack_response(game, opponent, objective)
        return _as_response(game, best, opponent, objective, "dynamic program")
    work = listing_work(game, len(opponent))
    if can_list(game) and work <= (_MOST_LISTED_WORK if seconds else QUICKLY_LISTED_WORK):
        return _listed(game, opponent, objective)
    if objective == Objective.WIN:
        return _searched_win(game, opponent, seconds, seed)
    best = search_under_any_rules(game, opponent, objective, seed)
    ceiling = game.even_result(objective) if game.has_constant_total else math.nan
    return replace(
        _as_response(game, best, opponent, objective, "search"), exact=False, ceiling=ceiling
    )


def best_response(
    game: Game | TwoSidedGame,
    opponent: Strategy | Population,
    objective: Objective | str = Objective.WIN,
    *,
    seconds: float = _PROOF_SECONDS,
    seed: int = 0,
) -> Response:
    """The best allocation against a strategy, or against a member of a population drawn evenly.

    For win in a large game a proof is tried for about `seconds`; check `exact` on the result.
    """
    check_type("game", game, Game, TwoSidedGame)
    seconds, seed = checked_number("seconds", seconds), checked_seed(seed)
    objective, sides = checked_objective(objective), sides_of(game)
    strategy = checked_opponent("opponent", opponent)
    sides[-1].check(strategy[0][0])
    return response_to(sides[0], strategy, objective, seconds, seed)


def quick_response(game: Game, opponent: Strategy, seed: int) -> Allocation:
    """For win, within a round of play: the best in a small game, else that of a short search."""
    if listing_work(game, len(opponent)) <= QUICKLY_LISTED_WORK // 20:
        return _listed(game, opponent, Objective.WIN).allocation
    return search_response(game, opponent, seed, starts=4)


def format_gain(gain: float, digits: int = 6) -> str:
    """A gain as text, with rounding error shown as 0."""
    return f"{gain:.{digits}g}" if gain > _ROUNDING else "0"


def format_payoff(payoff: float) -> str:
    """A payoff to six digits, or more where that would lose its thousandths."""
    return f"{payoff:.{max(6, len(str(int(payoff))) + 3)}g}"


def describe_exploitability(response: Response) -> str:
    """The exploitability as text, which says whether it is exact or a lower bound."""
    if math.isnan(response.exploitability):
        return "none, as the two sides' points need not add up to the total"
    if response.exact:
        return f"{format_gain(response.exploitability)} (exact: {response.method})"
    return (
        f"at least {format_gain(response.exploitability)} "
        "(a lower bound: the search may have missed a better allocation; "
        f"at most {format_gain(response.ceiling)})"
    )
