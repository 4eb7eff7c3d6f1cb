"""A family tree: individuals in columns by the step of their birth."""

import math
from collections.abc import Collection, Sequence
from itertools import groupby

from blotto_core.course_ga.history import Individual
from blotto_ui.figures.charts.frame import (
    Chart,
    axis,
    escape_plotly,
    figure,
    named_axis,
    paths,
    scatter,
    short_labels,
)
from blotto_ui.figures.style import GREY, PARENTS, WIN

MOST_RELATIVES = 28
_MOST_NAMED_IN_COLUMN = 12
_CURVE = [(t / 8, (1 - math.cos(math.pi * t / 8)) / 2) for t in range(9)]


def _curve(x0: float, y0: float, x1: float, y1: float) -> list[tuple[float, float]]:
    return [(round(x0 + (x1 - x0) * t, 3), round(y0 + (y1 - y0) * s, 3)) for t, s in _CURVE]


def _hover(individual: Individual) -> str:
    parents = " × ".join(parent.name for parent in individual.parents)
    return escape_plotly(f"{individual.name} = {parents}" if parents else individual.name)


def family_tree(
    relatives: Sequence[Individual],
    marked: Collection[Individual],
    meaning: str = "alive",
    present: Sequence[Individual] = (),
) -> Chart:
    """The `marked` are highlighted. Those in the `present` population get their number in it."""
    by_age = sorted(relatives, key=lambda each: each.id)
    columns = {born: list(group) for born, group in groupby(by_age, lambda each: each.born)}
    places = {
        each: (x, (row + 0.5) / len(column))
        for x, column in enumerate(columns.values())
        for row, each in enumerate(column)
    }
    traces = [
        paths(
            (
                _curve(*places[each.parents[side]], *places[each])
                for each in by_age
                if each.parents and each.parents[side] in places
            ),
            line={"color": PARENTS[side], "width": 1.5, "dash": ("solid", "dash")[side]},
            opacity=0.7,
            name=("1st parent", "2nd parent")[side],
        )
        for side in (0, 1)
    ]
    names = short_labels([each.name for each in by_age])
    numbers = {each: f"{number} · " for number, each in enumerate(present)}
    labels = {e: numbers.get(e, "") + name for e, name in zip(by_age, names, strict=True)}
    for is_marked, marker in (
        (False, {"size": 10, "color": GREY, "symbol": "circle-open", "line": {"width": 2}}),
        (True, {"size": 13, "color": WIN}),
    ):
        group = [each for each in by_age if (each in marked) == is_marked]
        roomy = [len(columns[each.born]) <= _MOST_NAMED_IN_COLUMN for each in group]
        traces.append(
            scatter(
                (places[each][0] for each in group),
                (places[each][1] for each in group),
                "markers+text",
                marker=marker,
                text=[labels[e] if fits else "" for e, fits in zip(group, roomy, strict=True)],
                textposition="top center",
                hovertext=[_hover(each) for each in group],
                name=meaning,
                showlegend=is_marked,
            )
        )
    is_cut = any(parent not in places for each in by_age for parent in each.parents)
    title = "born at step (some ancestors are not shown)" if is_cut else "born at step"
    return figure(
        traces,
        xaxis=named_axis([str(born) for born in columns], title, range=[-0.4, len(columns) - 0.6]),
        yaxis=axis(visible=False, range=[1, -0.04]),
    )
