"""Pictures of a tournament beyond its leaderboard: a cycle, and the Nash rating."""

import math
from collections.abc import Sequence

import plotly.graph_objects as go

from blotto_core.arena.nash import NashRating
from blotto_core.payoff import Floats
from blotto_ui.figures.style import GREY, WIN, axis, figure, plain, scatter, short


def cycle_figure(names: Sequence[str]) -> go.Figure:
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
        text=[f"<b>{short(name, 26)}</b>" for name in names],
        textposition=["top center", "bottom center", "bottom center"],
    )
    return figure(
        [nodes],
        xaxis=axis(visible=False, range=[-0.4, 1.4]),
        yaxis=axis(visible=False, range=[-0.2, 1.05]),
        annotations=annotations,
    )


def nash_figure(names: Sequence[str], win_rates: Floats, rating: NashRating) -> go.Figure:
    traces = []
    for name, is_used in (("not in the mixture", False), ("in the mixture, sized by share", True)):
        entries = [n for n, share in enumerate(rating.shares) if (share > 0) == is_used]
        sizes = [9 + 45 * math.sqrt(rating.shares[n]) for n in entries]
        marker = (
            {"color": WIN, "size": sizes, "symbol": "diamond"}
            if is_used
            else {"color": GREY, "size": 8}
        )
        hover = [plain(names[n]) for n in entries]
        points = win_rates[entries].tolist(), rating.results[entries].tolist()
        traces.append(
            scatter(*points, "markers", marker=marker, opacity=0.75, name=name, hovertext=hover)
        )
    return figure(
        traces,
        xaxis=axis("win rate in the round robin", tickformat=".0%"),
        yaxis=axis("result against the Nash mixture", tickformat=".0%"),
    )
