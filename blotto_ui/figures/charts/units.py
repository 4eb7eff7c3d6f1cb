"""Where the units go: each battlefield's distribution, and the triangle for three of them."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from blotto_core.distribution import highest_count, unit_distribution
from blotto_core.game import Allocation, Game, Objective, format_allocation
from blotto_core.scoring import advantages, as_allocation, as_array
from blotto_core.solve.listing import lattice
from blotto_core.strategy import Strategy
from blotto_ui.figures.charts.frame import (
    DIAMOND,
    WIN_SCALE,
    Chart,
    Trace,
    axis,
    battlefield_axis,
    figure,
    scatter,
    short,
    whole_axis,
)
from blotto_ui.figures.style import GREY, WIN

TRIANGLE_STEPS = 60
SPREAD_SENTENCE = "The longer a bar, the more often that battlefield gets that many units."
_HALF_WIDTH = 0.46
# One all-in entry should not squash a whole class into the bottom of the picture.
_OUTLIERS = 0.02


def _bars(name: str, strategy: Strategy, highest: int, side: int, colour: str) -> Trace:
    width, chances = unit_distribution(strategy, highest)
    battlefields, bins = np.nonzero(chances > 1e-6)
    shares = chances[battlefields, bins]
    lengths = shares / chances.max(axis=1)[battlefields] * _HALF_WIDTH
    lows = (bins * width).tolist()
    spans = [f"{low}" if width == 1 else f"{low}–{low + width - 1}" for low in lows]
    if highest_count(strategy) > highest:
        spans = [
            f"{low} or more" if low + width > highest else s
            for low, s in zip(lows, spans, strict=True)
        ]
    return {
        "type": "bar",
        "orientation": "h",
        "name": short(name, 28),
        "base": (battlefields - lengths * (side <= 0) / (2 if side == 0 else 1)).tolist(),
        "x": lengths.tolist(),
        "y": [low + (width - 1) / 2 for low in lows],
        "width": width * 0.85,
        "marker": {"color": colour, "line": {"width": 0}},
        "hovertext": [
            f"{span} units: {share:.1%}" for span, share in zip(spans, shares, strict=True)
        ],
        "hoverinfo": "text",
    }


def spread_figure(
    game: Game,
    strategies: Sequence[tuple[str, Strategy]],
    marked: Mapping[str, Allocation] | None = None,
) -> Chart:
    """One strategy, or two back to back, with single allocations marked over them."""
    marked = marked or {}
    tops = [highest_count(each, _OUTLIERS * (len(each) > 1 / _OUTLIERS)) for _, each in strategies]
    highest = max(*tops, *map(max, marked.values()), 1)
    sides = [(0, GREY)] if len(strategies) == 1 else [(-1, GREY), (1, WIN)]
    traces = [
        _bars({-1: "left: ", 0: "", 1: "right: "}[side] + name, strategy, highest, side, colour)
        for (name, strategy), (side, colour) in zip(strategies, sides, strict=True)
    ]
    for name, allocation in marked.items():
        hover = [f"{units} units" for units in allocation]
        traces.append(
            scatter(
                range(game.battlefields),
                allocation,
                "markers",
                marker=DIAMOND,
                name=short(name, 28),
                hovertext=hover,
            )
        )
    is_cut = any(highest_count(each) > highest for _, each in strategies)
    title = "units (top bars: that many or more)" if is_cut else "units"
    return figure(
        traces,
        barmode="overlay",
        showlegend=True,
        xaxis=battlefield_axis(game, range=[-0.55, game.battlefields - 0.45]),
        yaxis=whole_axis(title, highest, range=[-0.5 - highest / 30, highest * 1.04 + 0.5]),
    )


def triangle(game: Game, opponent: Strategy, objective: Objective) -> Chart:
    """What each allocation on three battlefields earns against the opponent."""
    rows = lattice(game, TRIANGLE_STEPS)
    even = game.even_result(objective)
    payoffs = even + advantages(game, rows, opponent, objective)
    reach = 0.5 if objective == Objective.WIN else max(float(np.abs(payoffs - even).max()), 1e-3)
    corners = np.array([[0, 0], [1, 0], [0.5, math.sqrt(3) / 2]])
    xs, ys = (rows @ corners / max(game.units, 1)).T.tolist()
    size = min(46, 370 / (min(game.units, TRIANGLE_STEPS) + 1))
    marker = {
        "symbol": "hexagon",
        "line": {"width": 0.5, "color": GREY},
        "size": size,
        "color": payoffs.tolist(),
        "colorscale": WIN_SCALE,
        "cmin": even - reach,
        "cmax": even + reach,
        "colorbar": {
            "thickness": 10,
            "outlinewidth": 0,
            "title": {"text": "wins" if objective == Objective.WIN else "points"},
        },
    }
    hover = [
        f"{format_allocation(as_allocation(row))}: {p:.3f}"
        for row, p in zip(rows, payoffs, strict=True)
    ]
    own_xs, own_ys = (as_array(opponent.allocations) @ corners / max(game.units, 1)).T.tolist()
    labels = [
        {
            "x": x,
            "y": y,
            "yshift": 36 if y else -36,
            "showarrow": False,
            "text": f"all on {short(name, 20)} (worth {value})",
        }
        for name, value, (x, y) in zip(game.labels, game.values, corners.tolist(), strict=True)
    ]
    if len(rows) < game.allocation_count:
        note = f"Showing {len(rows):,} of<br>{game.allocation_count:,} allocations"
        labels.append({"x": 0.05, "y": 0.7, "showarrow": False, "text": note})
    return figure(
        [
            scatter(xs, ys, "markers", marker=marker, hovertext=hover),
            scatter(
                own_xs,
                own_ys,
                "markers",
                marker={
                    "size": max(size / 4, 3),
                    "color": "#111",
                    "line": {"width": 1.5, "color": "#fff"},
                },
                name="its own rows",
            ),
        ],
        xaxis=axis(visible=False, range=[-0.2, 1.2], constrain="domain"),
        yaxis=axis(visible=False, range=[-0.15, 1.02], scaleanchor="x", constrain="domain"),
        annotations=labels,
    )
