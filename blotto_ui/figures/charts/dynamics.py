"""Shares of a population: over time, and as a path in the triangle of three strategies."""

import math
from collections.abc import Sequence

import numpy as np

from blotto_core.dynamics.leading_shares import LeadingShares
from blotto_core.scoring import Floats
from blotto_ui.figures.charts.frame import (
    DASHES,
    DIAMOND,
    Chart,
    Trace,
    axis,
    figure,
    scatter,
    short_labels,
)
from blotto_ui.figures.style import GREY, LOSS, SERIES, WIN

_CORNERS = np.array([[0.5, math.sqrt(3) / 2], [1, 0], [0, 0]])
_ARROWS_AT = (0.12, 0.45, 0.8)
"""Distances along the path, in sides of the triangle."""


def shares_figure(found: LeadingShares, names: Sequence[str]) -> Chart:
    """Each leading strategy's share of the population, over time."""
    labels = short_labels([names[member] for member in found.members], 18)
    columns = list(found.shares.T)
    if others := len(names) - len(labels):
        labels.append(f"the other {others:,}")
        columns.append(1 - found.shares.sum(axis=1))
    traces = [
        scatter(
            found.times.round(3).tolist(),
            column.round(6).tolist(),
            line={"color": colour, "width": 3, "dash": dash},
            name=label,
            hoverinfo="y+name",
        )
        for label, column, colour, dash in zip(labels, columns, SERIES, DASHES, strict=False)
    ]
    return figure(
        traces,
        showlegend=True,
        xaxis=axis("time", showgrid=False),
        yaxis=axis("share", range=[-0.02, 1.02], dtick=0.25, tickformat=".0%"),
    )


def _arrows(points: Floats) -> Trace:
    moves = np.diff(points, axis=0)
    places = np.searchsorted(np.cumsum(np.hypot(*moves.T)), _ARROWS_AT)
    places = places[places < len(moves)]
    # Plotly's angles run clockwise from straight up.
    angles = np.degrees(np.arctan2(*moves[places].T)).round().tolist()
    xs, ys = (points[places] + moves[places] / 2).T.tolist()
    marker = {"symbol": "arrow", "size": 18, "color": WIN, "angle": angles}
    return scatter(xs, ys, "markers", marker=marker)


def orbit_figure(found: LeadingShares, names: Sequence[str]) -> Chart:
    """Three strategies' shares as a path. At a corner, one strategy is alone."""
    points = (found.shares @ _CORNERS).round(5)
    xs, ys = points.T.tolist()
    across, up = _CORNERS.T.tolist()
    outline = {"width": 1.5, "color": "#111"}
    return figure(
        [
            scatter(across + across[:1], up + up[:1], line={"color": GREY, "width": 2}),
            scatter(
                across,
                up,
                "markers+text",
                marker={"size": 14, "color": list(SERIES[:3])},
                text=[f"<b>{name}</b>" for name in short_labels(names, 16)],
                textposition=["top center", "bottom center", "bottom center"],
            ),
            scatter(xs, ys, line={"color": WIN, "width": 2.5}),
            scatter(
                xs[:1],
                ys[:1],
                "markers",
                marker={"size": 14, "color": "#fff", "line": outline},
                name="start",
            ),
            scatter(
                xs[-1:],
                ys[-1:],
                "markers",
                marker=DIAMOND,
                name="end",
            ),
            _arrows(points),
            scatter(
                [0.5],
                [math.sqrt(3) / 6],
                "markers",
                marker={"symbol": "cross", "size": 15, "color": LOSS, "line": outline},
                name="even mixture",
            ),
        ],
        legend={"x": 0, "y": 1},
        xaxis=axis(visible=False, range=[-0.2, 1.2], constrain="domain"),
        yaxis=axis(visible=False, range=[-0.12, 0.98], scaleanchor="x", constrain="domain"),
    )
