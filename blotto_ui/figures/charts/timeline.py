"""A run across its steps: win rates, variety and exploitability."""

from collections.abc import Sequence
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
    scatter,
    short,
    whole_axis,
)
from blotto_ui.figures.style import FAINT, GREY, LOSS, WIN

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
    traces = [
        band(steps, worst, best, FAINT, name="worst to best"),
        scatter(steps, best, line={"color": WIN, "width": 1.5, "dash": "dash"}, name="best"),
        _through(
            [point for life in lives.values() for point in (*life, None)],
            "lines" if len(steps) > 1 else "markers",
            line={"color": GREY, "width": 1.5},
        ),
        _through(
            lives[leader],
            "lines",
            line={"color": WIN, "width": 4},
            name=short(history.steps[now].labels[history.steps[now].ranking[0]]),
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
    return _over_steps(traces, steps, now, axis("win rate", tickformat=".1~%"), title)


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
