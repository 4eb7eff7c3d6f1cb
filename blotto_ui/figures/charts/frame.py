"""What every chart is made of: axes, traces, labels and the frame around them."""

import html
from collections.abc import Iterable, Sequence
from textwrap import wrap
from typing import Any, TypeAlias

from blotto_core.game import Game
from blotto_ui.figures.style import (
    FAINT,
    battlefield_labels,
    clipped,
    shortened,
)

Trace = dict[str, Any]
Chart: TypeAlias = dict[str, Any]
"""Plotly's {"data": traces, "layout": settings}, ready to be written as JSON."""
DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot", "solid")
DIAMOND = {
    "symbol": "diamond",
    "size": 15,
    "color": "#ffd92f",
    "line": {"width": 1.5, "color": "#111"},
}
"""The marker for the one point that matters."""
WIN_SCALE = [[0, "#d9660c"], [0.25, "#f5c08a"], [0.5, "#eeeeec"], [0.75, "#a4cbeb"], [1, "#3586cc"]]
"""Light enough throughout for black figures."""
_FONT_SIZE, _PRESENTED_FONT_SIZE = 16, 22
FONT = {"size": _FONT_SIZE, "family": "Source Sans, sans-serif"}
_AXIS_LETTERS = 64
LEGEND = {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom"}


def escape_plotly(text: str) -> str:
    """Users' text for Plotly, which reads HTML."""
    return html.escape(text, quote=False)


def short_labels(names: Sequence[str], longest: int = 16) -> list[str]:
    """Several names for Plotly: shortened, still different, and escaped."""
    return [escape_plotly(name) for name in shortened(names, longest)]


def battlefield_axis(game: Game, **settings: Any) -> dict[str, Any]:
    """An axis of battlefields: each one's value, under its name if it has one."""
    if not game.names:
        values = [str(value) for value in game.values]
        return named_axis(values, "battlefield, by its value", tickangle=0, **settings)
    longest = max(6, _AXIS_LETTERS // game.battlefields)
    ticks = []
    for name, cut, value in zip(
        game.labels, battlefield_labels(game, longest), game.values, strict=True
    ):
        lines = wrap(name, longest, break_long_words=False)
        is_whole = len(lines) <= 2 and all(len(line) <= longest for line in lines)
        ticks.append("<br>".join([*map(escape_plotly, lines if is_whole else [cut]), str(value)]))
    return named_axis(ticks, "battlefield and its value", tickangle=0, **settings)


def short(name: str, longest: int = 16) -> str:
    """One name for Plotly: shortened and escaped."""
    return escape_plotly(clipped(name, longest))


def fixed_margins(left: int, right: int, top: int, bottom: int) -> dict[str, Any]:
    """Plotly finds its own margins by drawing again, which a step has no time for."""
    return {"l": left, "r": right, "t": top, "b": bottom, "autoexpand": False}


def axis(title: str | None = None, **settings: Any) -> dict[str, Any]:
    """An axis that cannot be zoomed. The `settings` are Plotly's."""
    defaults = {"automargin": True, "gridcolor": FAINT, "zeroline": False, "fixedrange": True}
    return defaults | {"title": {"text": title, "standoff": 6}} | settings


def named_axis(labels: Sequence[str], title: str | None = None, **settings: Any) -> dict[str, Any]:
    """Labels at 0, 1, 2 ...: unlike categories, they may repeat or look like numbers."""
    ticks = {"tickvals": list(range(len(labels))), "ticktext": list(labels), "showgrid": False}
    return axis(title, **(ticks | settings))


def whole_axis(title: str, span: int, **settings: Any) -> dict[str, Any]:
    """An axis of whole numbers, which must not get ticks at halves."""
    return axis(title, **({"dtick": 1} if span <= 10 else {}), **settings)


def scatter(x: Iterable[Any], y: Iterable[Any], mode: str = "lines", **settings: Any) -> Trace:
    """Lines or markers. They are in the legend only if they have a `name`."""
    defaults = {"showlegend": "name" in settings, "cliponaxis": False}
    hover = {"hoverinfo": "text" if "hovertext" in settings else "skip"}
    return (
        {"type": "scatter", "x": list(x), "y": list(y), "mode": mode} | defaults | hover | settings
    )


def paths(lines: Iterable[Iterable[tuple[float, float]]], **settings: Any) -> Trace:
    """Many lines as one trace, which paints far sooner than a trace each."""
    points = [point for line in lines for point in (*line, (None, None))]
    return scatter((x for x, _ in points), (y for _, y in points), **settings)


def band(
    x: Sequence[float], low: Sequence[float], high: Sequence[float], colour: str, **settings: Any
) -> Trace:
    """The filled area between two lines."""
    outline = [*x, *reversed(x)], [*high, *reversed(low)]
    return scatter(*outline, fill="toself", fillcolor=colour, line={"width": 0}, **settings)


def with_layout(chart: Chart, **layout: Any) -> Chart:
    """A copy with these layout settings in the place of its own."""
    return chart | {"layout": chart["layout"] | layout}


def enlarged(chart: Chart) -> Chart:
    """A copy for the back row. Larger type needs wider margins."""
    margin = chart["layout"].get("margin", {})
    wider = {side: margin.get(side, 8) * _PRESENTED_FONT_SIZE // _FONT_SIZE for side in "lrtb"}
    return with_layout(chart, font=FONT | {"size": _PRESENTED_FONT_SIZE}, margin=margin | wider)


def figure(traces: Sequence[Trace], **layout: Any) -> Chart:
    """A chart with a see-through background. The `layout` is Plotly's."""
    frame: dict[str, Any] = {
        "margin": {"l": 8, "r": 12, "t": 8, "b": 8},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "legend": LEGEND,
        "hovermode": "closest",
        "dragmode": False,
        "xaxis": axis(),
        "yaxis": axis(),
    }
    frame |= layout
    if not frame["margin"].get("autoexpand", True):
        for name in [key for key in frame if "axis" in key]:
            frame[name] |= {"automargin": False, "title": {"text": frame[name]["title"]["text"]}}
    return {"data": list(traces), "layout": frame}
