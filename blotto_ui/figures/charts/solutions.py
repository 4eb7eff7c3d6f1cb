"""Solving a game: the progress, what each allocation earns, and the value for each budget."""

import random
from collections.abc import Sequence

import numpy as np

from blotto_core.distribution import empty_chances
from blotto_core.errors import counted
from blotto_core.game import Allocation, Game, Objective, format_allocation, random_allocation
from blotto_core.scoring import advantages, as_allocation, as_array
from blotto_core.solve.equilibrium import DEFAULT_TOLERANCE
from blotto_core.solve.listing import all_allocations
from blotto_core.solve.solution import BudgetValue, Solution
from blotto_core.strategy import Strategy
from blotto_ui.figures.charts.frame import (
    DIAMOND,
    Chart,
    axis,
    battlefield_axis,
    figure,
    fixed_margins,
    scatter,
    whole_axis,
)
from blotto_ui.figures.style import GREY, LOSS, WIN

_LOWEST_GAP = 1e-7
_MOST_BARS, _MOST_NAMED_BARS, _MOST_SAMPLED, _MOST_LISTED = 400, 15, 2_000, 300_000
_QUICK_WORK = 10**8


def gap_figure(gaps: Sequence[float]) -> Chart:
    """The solver's exploitability after each round, on a log scale."""
    shown = [max(gap, _LOWEST_GAP) for gap in gaps]
    ticks = (
        {"dtick": 1, "exponentformat": "power"}
        if min(shown) < 1e-3
        else {"dtick": "D2", "tickformat": "~g"}
    )
    line = {"color": WIN, "width": 3}
    return figure(
        [scatter(range(1, len(gaps) + 1), shown, "lines+markers", line=line)],
        xaxis=whole_axis("round", len(gaps), range=[0.5, max(len(gaps), 5) + 0.5]),
        yaxis=axis("exploitability", type="log", **ticks),
        margin=fixed_margins(80, 12, 12, 56),
    )


def earnings_figure(
    game: Game, strategy: Strategy, objective: Objective, best: Allocation
) -> Chart:
    """What the allocations earn against the strategy, best first, and the line at one half.

    Where there are too many to list at once, they are `best` and a random sample.
    """
    count, rng = game.allocation_count, random.Random(0)
    affordable = _QUICK_WORK // (len(strategy) * game.battlefields)
    if count <= min(affordable, _MOST_LISTED):
        rows, which = all_allocations(game), f"all {counted(count, 'allocation')}"
    else:
        sample = [random_allocation(game, rng) for _ in range(min(affordable, _MOST_SAMPLED))]
        rows, which = as_array([best, *sample]), f"the best found and {len(sample):,} random ones"
    gains, even = advantages(game, rows, strategy, objective), game.even_result(objective)
    ranked = np.argsort(-gains, kind="stable")
    stride = -(-len(ranked) // _MOST_BARS)
    shown, places = ranked[::stride], np.arange(1, len(ranked) + 1)[::stride]
    names = np.array([format_allocation(as_allocation(rows[row])) for row in shown])
    beats = gains[shown] > DEFAULT_TOLERANCE
    traces = [
        {
            "type": "bar",
            "name": name,
            "x": places[part].tolist(),
            "y": (even + gains[shown][part]).round(9).tolist(),
            "width": stride * (0.8 if len(shown) < 100 else 1),
            "marker": {"color": colour, "line": {"width": 0}},
            "hovertext": names[part].tolist(),
            "hovertemplate": "%{hovertext}: %{y:.4g}<extra></extra>",
        }
        for name, colour, part in (("beats it", WIN, beats), ("does not beat it", GREY, ~beats))
        if part.any()
    ]
    is_win, ends = objective == Objective.WIN, [1 - stride / 2, len(ranked) + stride / 2]
    half = "one half" if is_win else "half the points"
    traces.append(scatter(ends, [even] * 2, line={"color": LOSS, "width": 3}, name=half))
    title = f"{which}, best first" + (f" (one in {stride:,} is drawn)" if stride > 1 else "")
    ticks = {"tickvals": places.tolist(), "ticktext": names.tolist()}
    return figure(
        traces,
        showlegend=True,
        barmode="overlay",
        xaxis=axis(title, range=ends, **(ticks if count <= _MOST_NAMED_BARS else {})),
        yaxis=axis(
            "its wins" if is_win else "its points",
            range=[0, 2.04 * even],
            **({"dtick": 0.25} if is_win else {}),
        ),
    )


def value_figure(
    game: Game, objective: Objective, points: Sequence[BudgetValue], chosen: BudgetValue
) -> Chart:
    """What best play earns against each number of opposing units."""
    points = sorted({each.opponent_units: each for each in (*points, chosen)}.values())
    even, is_win = game.even_result(objective), objective == Objective.WIN
    widest = max(2 * game.units, points[-1].opponent_units, 2)
    traces = [
        scatter([0, widest], [even, even], line={"color": GREY, "width": 1.5, "dash": "dot"}),
        scatter(
            (each.opponent_units for each in points),
            (each.value for each in points),
            line={"color": WIN, "width": 3},
        ),
    ]
    for name, symbol, exact in (("exact", "circle", True), ("estimate", "circle-open", False)):
        if shown := [each for each in points if each.exact == exact]:
            traces.append(
                scatter(
                    (each.opponent_units for each in shown),
                    (each.value for each in shown),
                    "markers",
                    marker={"symbol": symbol, "size": 9 if exact else 13, "color": WIN},
                    hovertext=[f"{each.opponent_units:,}: {each.value:.4g}" for each in shown],
                    name=name,
                )
            )
    traces.append(
        scatter([chosen.opponent_units], [chosen.value], "markers", marker=DIAMOND, name="chosen")
    )
    return figure(
        traces,
        xaxis=whole_axis("the opponent's units", widest, range=[-widest / 30, widest * 1.03]),
        yaxis=axis(
            f"{'wins' if is_win else 'points'} with {game.units:,} units",
            range=[-0.08 * even, 2.08 * even],
            **({"tickformat": ".0%", "dtick": 0.25} if is_win else {}),
        ),
    )


def given_up_figure(game: Game, solution: Solution) -> Chart:
    """How often each side puts no units on each battlefield."""
    sides = sorted((solution.strategy, solution.opponent), key=lambda each: each.units)
    looks = {"color": LOSS, "pattern": {"shape": "/"}}, {"color": WIN}
    traces = [
        {
            "type": "bar",
            "y": empty_chances(strategy).round(6).tolist(),
            "name": f"{role}, {strategy.units:,} units",
            "marker": look,
            "hovertemplate": "%{y:.1%}<extra></extra>",
        }
        for role, strategy, look in zip(("weaker", "stronger"), sides, looks, strict=True)
    ]
    return figure(
        traces,
        xaxis=battlefield_axis(game),
        yaxis=axis("chance of no units", range=[0, 1.02], dtick=0.25, tickformat=".0%"),
    )
