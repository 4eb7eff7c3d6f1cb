"""The colours, which mean the same on every page, and the frame that every figure shares."""

import html
from collections.abc import Iterable, Sequence
from typing import Any

import plotly.graph_objects as go

Trace = dict[str, Any]

WIN, LOSS = "#2477bf", "#ee9332"
PARENTS = ("#a565cf", "#16a07f")
# For things told apart only by name (Okabe and Ito's set). Dashes or labels always go with them.
SERIES = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8a93a3")
DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot", "solid")
MARK = "#ffd92f"
GREY, FAINT = "#8a93a3", "rgba(138,147,163,0.22)"
WIN_SCALE = [[0, "#c25a08"], [0.25, "#f5c08a"], [0.5, "#eeeeec"], [0.75, "#9cc6e8"], [1, "#16588f"]]
CSS_COLOURS = f":root {{ --win: {WIN}; --loss: {LOSS}; --a: {PARENTS[0]}; --b: {PARENTS[1]}; }}"


def plain(text: str) -> str:
    """Users' text for Plotly, which reads HTML."""
    return html.escape(text, quote=False)


def clipped(name: str, longest: int) -> str:
    name = " ".join(name.split())
    return name if len(name) <= longest else name[: longest - 1] + "…"


def short(name: str, longest: int = 16) -> str:
    return plain(clipped(name, longest))


def axis(title: str | None = None, **settings: Any) -> dict[str, Any]:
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
    outline = [*x, *reversed(x)], [*high, *reversed(low)]
    return scatter(*outline, fill="toself", fillcolor=colour, line={"width": 0}, **settings)


def figure(traces: Sequence[Trace], **layout: Any) -> go.Figure:
    frame = {
        "template": {},
        "margin": {"l": 8, "r": 12, "t": 8, "b": 8},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "legend": {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom", "itemwidth": 30},
        "hovermode": "closest",
        "dragmode": False,
        "xaxis": axis(),
        "yaxis": axis(),
    }
    # Validation would cost more than a whole step; the tests validate every figure instead.
    return go.Figure(list(traces), frame | layout, _validate=False)
