"""A run across its steps: win rates, variety, exploitability and the family tree."""

import math
from collections.abc import Collection, Sequence
from itertools import groupby
from typing import Any

from blotto_core.course_ga.history import History, Individual
from blotto_core.solve.response import describe_exploitability, format_gain
from blotto_core.solve.run_exploitability import StepExploitability
from blotto_ui.figures.charts.frame import (
    Chart,
    Trace,
    axis,
    band,
    escape_plotly,
    figure,
    fixed_margins,
    named_axis,
    paths,
    scatter,
    short,
    short_labels,
    whole_axis,
)
from blotto_ui.figures.style import FAINT, GREY, LOSS, PARENTS, WIN

_WINDOW = 25
_SLOW_POOL, _SLOW_WINDOW = 4096, 3
_BOUND = "triangle-up-open"
_MOST_LINES, _TOP_LINES = 40, 8

Point = tuple[int, float, str]


def _window(history: History, now: int, ahead: bool) -> range:
    """The steps to draw: few enough that a long run costs no more, and later ones if asked."""
    width = _WINDOW if len(history.steps[0].pool.array) <= _SLOW_POOL else _SLOW_WINDOW
    stop = min(max(now + width // 2 + 1, width), len(history.steps)) if ahead else now + 1
    return range(max(0, stop - width), stop)


def _over_steps(
    traces: Sequence[Trace], steps: range, now: int, yaxis: dict[str, Any], title: str = "step"
) -> Chart:
    marker = {"type": "line", "x0": now, "x1": now, "yref": "paper", "y0": 0, "y1": 1}
    return figure(
        traces,
        xaxis=whole_axis(
            title,
            len(steps),
            range=[steps[0] - 0.4, max(steps[-1], steps[0] + 3) + 0.4],
            showgrid=False,
        ),
        yaxis=yaxis,
        margin=fixed_margins(74, 10, 54, 56),
        shapes=[marker | {"line": {"color": GREY, "width": 2, "dash": "dot"}, "layer": "below"}],
        showlegend=True,
    )


def _followed(history: History, steps: range, now: int) -> tuple[list[Individual], bool]:
    """Who gets a line, and whether that is everyone."""
    first, last, present = (history.steps[n] for n in (steps[0], steps[-1], now))
    if len(first.members) + last.births - first.births <= _MOST_LINES:
        return list(dict.fromkeys(m for n in steps for m in history.steps[n].members)), True
    return [present.members[position] for position in present.ranking[:_TOP_LINES]], False


def _through(points: Sequence[Point | None], mode: str, **settings: Any) -> Trace:
    xs, ys, texts = ([point and point[part] for point in points] for part in range(3))
    return scatter(xs, ys, mode, hovertext=texts, **settings)


def fitness_lines(
    history: History, now: int, ahead: bool = False, steps: range | None = None
) -> Chart:
    """Each member's win rate at each step, with births and drops."""
    steps = steps or _window(history, now, ahead)
    followed, everyone = _followed(history, steps, now)
    lives: dict[Individual, list[Point]] = {each: [] for each in followed}
    for number in steps:
        step = history.steps[number]
        for member, rate in zip(step.members, step.win_rates.tolist(), strict=True):
            if member in lives:
                lives[member].append(
                    (number, round(rate, 5), f"{escape_plotly(member.name)}: {rate:.1%}")
                )
    rates = [history.steps[number].win_rates for number in steps]
    best, worst = [float(r.max()) for r in rates], [float(r.min()) for r in rates]
    leader = history.steps[now].leader
    births = [life[0] for each, life in lives.items() if each.parents and each.born in steps]
    deaths = [life[-1] for life in lives.values() if life[-1][0] < steps[-1]]
    # A phone has room for a legend of two rows of two short names.
    traces = [
        band(steps, worst, best, FAINT, name="worst to best"),
        scatter(
            steps,
            best,
            line={"color": WIN, "width": 1.5, "dash": "dash"},
            name="best",
            showlegend=False,
        ),
        _through(
            [point for life in lives.values() for point in (*life, None)],
            "lines" if len(steps) > 1 else "markers",
            line={"color": GREY, "width": 1.5},
        ),
        _through(
            lives[leader],
            "lines",
            line={"color": WIN, "width": 4},
            name=short(history.steps[now].labels[history.steps[now].ranking[0]], 13),
        ),
        _through(
            births,
            "markers",
            marker={"symbol": "triangle-up", "size": 10, "color": WIN},
            name="born",
        ),
        _through(
            deaths, "markers", marker={"symbol": "x", "size": 9, "color": LOSS}, name="dropped"
        ),
    ]
    title = "step" if everyone else f"step (only the top {len(followed)} have lines)"
    # Around a flat line, Plotly would run the axis from -50% to 150%.
    ends = {"range": [0, 1]} if max(best) - min(worst) < 1e-4 else {}
    return _over_steps(traces, steps, now, axis("win rate", tickformat=".1~%", **ends), title)


def variety(history: History, now: int, ahead: bool = False) -> Chart:
    """How many allocations and strategies are alive at each step."""
    steps = _window(history, now, ahead)
    series = {
        "distinct allocations": ([history.steps[n].allocations_alive for n in steps], WIN, "solid"),
        "strategies": ([len(history.steps[n].members) for n in steps], GREY, "dash"),
    }
    traces = [
        scatter(
            steps,
            counts,
            "lines+markers",
            line={"color": colour, "width": 3, "dash": dash},
            name=name,
            hoverinfo="y",
        )
        for name, (counts, colour, dash) in series.items()
    ]
    highest = max(max(counts) for counts, _, _ in series.values())
    return _over_steps(traces, steps, now, whole_axis("alive", highest, rangemode="tozero"))


def exploitability_lines(
    points: Sequence[StepExploitability], floor: float | None, steps: range, now: int
) -> Chart:
    """The leader's and the population's exploitability at each step."""
    traces = []
    for name, colour, dash, responses in (
        ("leader", WIN, "solid", [point.leader for point in points]),
        ("population", GREY, "dash", [point.population for point in points]),
    ):
        traces.append(
            scatter(
                (point.step for point in points),
                (response.exploitability for response in responses),
                "lines+markers",
                line={"color": colour, "width": 3, "dash": dash},
                marker={"size": 9, "symbol": ["circle" if r.exact else _BOUND for r in responses]},
                hovertext=[describe_exploitability(response) for response in responses],
                name=name,
            )
        )
    if not all(point.leader.exact and point.population.exact for point in points):
        marker = {"symbol": _BOUND, "size": 10, "color": GREY}
        traces.append(scatter([None], [None], "markers", marker=marker, name="lower bound"))
    if floor is not None:
        meaning = f"{format_gain(floor)}: the best that any mixture of the starting rows can do"
        line = {"color": LOSS, "width": 2, "dash": "dot"}
        traces.append(
            scatter(steps, [floor] * len(steps), line=line, name="floor", hovertext=meaning)
        )
    return _over_steps(traces, steps, now, axis("exploitability", rangemode="tozero"))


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
