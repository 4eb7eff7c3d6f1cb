"""One step as before and after: who moved where, who was dropped, who was born of whom."""

import math
from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from blotto_core.genetic.history import Individual, Step
from blotto_core.genetic.operations import Kind
from blotto_ui.figures.style import (
    GREY,
    LEGEND,
    LOSS,
    PARENTS,
    WIN,
    Trace,
    axis,
    figure,
    fixed_margins,
    named_axis,
    paths,
    plain,
    room_for,
    scatter,
    short_labels,
)

MOST_SHOWN = 14
_CURVE = [(t / 8, (1 - math.cos(math.pi * t / 8)) / 2) for t in range(9)]


def curve(x0: float, y0: float, x1: float, y1: float) -> list[tuple[float, float]]:
    return [(round(x0 + (x1 - x0) * t, 3), round(y0 + (y1 - y0) * s, 3)) for t, s in _CURVE]


def _shown(before: Step, after: Step) -> tuple[list[Individual], list[Individual]]:
    """Everyone, or where that is too many, those at the heart of the step."""
    old, new = before.members, after.members
    if max(len(old), len(new)) <= MOST_SHOWN:
        return list(old), list(new)
    if after.kind == Kind.DROP:
        start = max(0, len(new) - MOST_SHOWN // 2)
        return list(old[start : start + MOST_SHOWN]), list(new[start:])
    right = new[len(old) :][:MOST_SHOWN] if after.kind == Kind.CROSS else new[:MOST_SHOWN]
    sources = {p for each in right for p in (each.parents if after.kind == Kind.CROSS else [each])}
    return [each for each in old if each in sources], list(right)


def _labels(step: Step, members: Sequence[Individual]) -> list[str]:
    pairs = zip(members, short_labels([each.name for each in members], 12), strict=True)
    return [f" {step.members.index(each)} · {name} " for each, name in pairs]


def _links(
    before: Step, after: Step, left: Sequence[Individual], right: Sequence[Individual]
) -> list[Trace]:
    styles = {
        "": {"color": GREY, "width": 1.5},
        "rose": {"color": WIN, "width": 3},
        "fell": {"color": LOSS, "width": 3, "dash": "dot"},
        "1st parent": {"color": PARENTS[0], "width": 2.5},
        "2nd parent": {"color": PARENTS[1], "width": 2.5, "dash": "dash"},
    }
    links: dict[str, list[list[tuple[float, float]]]] = {name: [] for name in styles}
    for row, member in enumerate(right):
        if member in left:
            rise = before.members.index(member) - after.members.index(member)
            name = "rose" if rise > 0 else "fell" if rise < 0 else ""
            links[name].append(curve(0, left.index(member), 1, row))
        else:
            for name, parent in zip(("1st parent", "2nd parent"), member.parents, strict=True):
                links[name].append(curve(0, left.index(parent), 1, row))
    return [
        paths(lines, line=styles[name], name=name, showlegend=bool(name))
        for name, lines in links.items()
        if lines
    ]


def movement(before: Step, after: Step) -> go.Figure:
    left, right = _shown(before, after)
    traces = _links(before, after, left, right)
    dropped = [row for row, each in enumerate(left) if each not in after.members]
    if dropped:
        stubs = ([(0, row), (0.5, row)] for row in dropped)
        cross = {"symbol": "x", "size": 13, "color": LOSS}
        traces.append(paths(stubs, line={"color": LOSS, "dash": "dot"}))
        traces.append(
            scatter([0.5] * len(dropped), dropped, "markers", marker=cross, name="dropped")
        )
    rows = {"range": [max(len(left), len(right)) - 0.5, -0.5]}
    dot = {"size": 9, "color": GREY}
    born: dict[str, Any] = {}
    if after.kind == Kind.CROSS:
        # A click on a child reports its id.
        hover = [plain(after.describe(each)) for each in right]
        born = {"customdata": [each.id for each in right], "hovertext": hover}
    traces.append(scatter([0] * len(left), range(len(left)), "markers", marker=dot))
    traces.append(
        scatter([1] * len(right), range(len(right)), "markers", marker=dot, yaxis="y2", **born)
    )
    sides = [
        side
        if len(shown) == len(step.members)
        else f"{side}<br>{len(shown)} of {len(step.members):,}"
        for side, shown, step in (("before", left, before), ("after", right, after))
    ]
    labels = _labels(before, left), _labels(after, right)
    return figure(
        traces,
        margin=fixed_margins(room_for(labels[0]), room_for(labels[1]), 34, 48),
        legend=LEGEND | {"xref": "container"},
        xaxis=named_axis(sides, range=[-0.04, 1.04], tickangle=0),
        yaxis=named_axis(labels[0], None, **rows),
        yaxis2=named_axis(labels[1], None, overlaying="y", side="right", **rows),
    )


def standing(step: Step) -> go.Figure:
    """The population in its order, with win rates, for a step at which nothing moves."""
    members = step.members[:MOST_SHOWN]
    rates = step.win_rates[:MOST_SHOWN].tolist()
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": rates,
        "width": 0.6,
        "marker": {"color": [WIN if rate >= 0.5 else LOSS for rate in rates]},
        "texttemplate": "%{x:.0%}",
        "textposition": "outside",
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    part = "" if len(members) == len(step.members) else f", first {len(members)} only"
    return figure(
        [bars],
        xaxis=axis("win rate" + part, range=[0, 1.15], tickformat=".0%", tickvals=[0, 0.5, 1]),
        yaxis=named_axis(_labels(step, members), autorange="reversed"),
    )


def step_picture(before: Step, after: Step) -> go.Figure:
    return movement(before, after) if after.kind else standing(after)
