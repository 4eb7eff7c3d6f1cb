"""Solving a game: the progress, the value against each budget, and what is given up."""

from collections.abc import Sequence

from blotto_core.distribution import empty_chances
from blotto_core.game import Game, Objective
from blotto_core.solve.solution import BudgetValue, Solution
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
