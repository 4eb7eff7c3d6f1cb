"""Pictures of competition: a cycle, the Nash rating, ranks by budget and a running score."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from blotto_core.scoring import Floats
from blotto_core.tournament.match import Round
from blotto_core.tournament.nash_rating import NashRating
from blotto_core.tournament.standings import Standings
from blotto_ui.figures.charts.frame import (
    DASHES,
    Chart,
    axis,
    escape_plotly,
    figure,
    named_axis,
    scatter,
    short,
    short_labels,
    whole_axis,
)
from blotto_ui.figures.style import GREY, SERIES, WIN


def cycle_figure(names: Sequence[str]) -> Chart:
    """Three strategies, each with an arrow to the one that it beats."""
    corners = [(0.5, math.sqrt(3) / 2), (1.0, 0.0), (0.0, 0.0)]
    annotations = []
    for (x0, y0), (x1, y1) in zip(corners, [*corners[1:], corners[0]], strict=True):
        arrow = {"x": x1, "y": y1, "ax": x0, "ay": y0, "axref": "x", "ayref": "y", "text": ""}
        look = {
            "arrowhead": 2,
            "arrowwidth": 3,
            "arrowcolor": WIN,
            "standoff": 18,
            "startstandoff": 18,
        }
        middle = {"x": (x0 + x1) * 0.65 - 0.15, "y": (y0 + y1) * 0.65 - 0.087}
        annotations += [arrow | look, middle | {"text": "beats", "showarrow": False}]
    nodes = scatter(
        (x for x, _ in corners),
        (y for _, y in corners),
        "markers+text",
        marker={"size": 24, "color": GREY},
        text=[f"<b>{name}</b>" for name in short_labels(names, 26)],
        textposition=["top center", "bottom center", "bottom center"],
    )
    return figure(
        [nodes],
        xaxis=axis(visible=False, range=[-0.4, 1.4]),
        yaxis=axis(visible=False, range=[-0.2, 1.05]),
        annotations=annotations,
    )


def nash_figure(names: Sequence[str], win_rates: Floats, rating: NashRating) -> Chart:
    """Each entry's win rate, against its result when it plays the Nash mixture."""
    traces = []
    for name, is_used in (("not in the mixture", False), ("in the mixture, sized by share", True)):
        entries = [n for n, share in enumerate(rating.shares) if (share > 0) == is_used]
        sizes = [9 + 45 * math.sqrt(rating.shares[n]) for n in entries]
        marker = (
            {"color": WIN, "size": sizes, "symbol": "diamond"}
            if is_used
            else {"color": GREY, "size": 11}
        )
        hover = [escape_plotly(names[n]) for n in entries]
        points = win_rates[entries].tolist(), rating.results[entries].tolist()
        traces.append(
            scatter(*points, "markers", marker=marker, opacity=0.75, name=name, hovertext=hover)
        )
    largest = int(rating.shares.argmax())
    label = {
        "x": float(win_rates[largest]),
        "y": float(rating.results[largest]),
        "text": f"{short(names[largest], 24)}: {rating.shares[largest]:.0%}",
        "ax": 0,
        "ay": -32,  # No entry lies above the mixture, so the space there is free.
        "arrowcolor": GREY,
    }
    return figure(
        traces,
        annotations=[label],
        xaxis=axis("win rate in the round robin", tickformat=".0%"),
        yaxis=axis("result against the Nash mixture", tickformat=".0%"),
    )


def ranking_by_units(names: Sequence[str], standings: Mapping[int, Standings], now: int) -> Chart:
    """How the ranks change with the number of units."""
    ranks = [{entry: rank for rank, entry in each.ranked()} for each in standings.values()]
    last = {entry: place for place, (_, entry) in enumerate([*standings.values()][-1].ranked(), 1)}
    traces, labels = [], []
    for entry, name in enumerate(names):
        # A small offset keeps lines of equal rank from hiding each other.
        heights = [each[entry] + (entry - len(names) / 2) * 0.045 for each in ranks]
        line = {"color": SERIES[entry], "width": 3, "dash": DASHES[entry]}
        hover = [f"{name}: wins {each.win_rates[entry]:.0%}" for each in standings.values()]
        traces.append(
            scatter(range(len(ranks)), heights, "lines+markers", line=line, hovertext=hover)
        )
        traces.append(
            scatter(
                [len(ranks) - 1, len(ranks) - 0.6],
                [heights[-1], last[entry]],
                line=line | {"width": 1},
            )
        )
        labels.append(
            {
                "x": len(ranks) - 0.6,
                "y": last[entry],
                "text": name,
                "xanchor": "left",
                "showarrow": False,
            }
        )
    budgets = [f"<b>{units:,}</b><br>now" if units == now else f"{units:,}" for units in standings]
    return figure(
        traces,
        xaxis=named_axis(
            budgets, "units, from few to many", range=[-0.3, len(ranks) + 1.6], tickangle=0
        ),
        yaxis=axis("rank", range=[len(names) + 0.4, 0.6], dtick=1),
        annotations=labels,
    )


def running_average(rounds: Sequence[Round], settled: bool) -> Chart:
    """Wins per round so far. If `settled`, neither side adapts, so there is one exact target."""
    numbers = np.arange(1, len(rounds) + 1)
    actual = np.cumsum([float(each.battle.result) for each in rounds]) / numbers
    expected = np.cumsum([each.expected for each in rounds]) / numbers
    mode = "lines+markers" if len(rounds) < 30 else "lines"
    name = f"exact: {expected[-1]:.4g}" if settled and rounds else "expected"
    return figure(
        [
            scatter(
                numbers.tolist(),
                actual.tolist(),
                mode,
                line={"color": WIN, "width": 3},
                name="average so far",
            ),
            scatter(
                numbers.tolist(),
                expected.tolist(),
                mode,
                line={"color": GREY, "width": 3, "dash": "dash"},
                name=name,
            ),
        ],
        xaxis=whole_axis("round", len(rounds), range=[0.5, max(len(rounds), 5) + 0.5]),
        yaxis=axis("wins per round", range=[-0.04, 1.04], dtick=0.25, tickformat=".0%"),
    )
