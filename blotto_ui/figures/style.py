"""The colours, which mean the same on every page, and the frame that every figure shares."""

import html
import string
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
FONT_SIZE = 16
LEGEND = {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom"}
_LETTER_WIDTHS = {
    **dict.fromkeys(string.ascii_uppercase, 10.5),
    **dict.fromkeys("mwMW@%…", 13.5),
    **dict.fromkeys(" ·.,:'()fijlrt", 5.0),
}
CSS_COLOURS = f":root {{ --win: {WIN}; --loss: {LOSS}; --a: {PARENTS[0]}; --b: {PARENTS[1]}; }}"


def plain(text: str) -> str:
    """Users' text for Plotly, which reads HTML."""
    return html.escape(text, quote=False)


def clipped(name: str, longest: int) -> str:
    name = " ".join(name.split())
    return name if len(name) <= longest else name[: longest - 1] + "…"


def short(name: str, longest: int = 16) -> str:
    return plain(clipped(name, longest))


def room_for(labels: Iterable[str]) -> int:
    """About how wide the longest label is, in pixels at FONT_SIZE."""
    widths = (
        sum(_LETTER_WIDTHS.get(c, 8.3 if c < "\u2e80" else 16) for c in html.unescape(each))
        for each in labels
    )
    return round(max(widths, default=0)) + 8


def fixed_margins(left: int, right: int, top: int, bottom: int) -> dict[str, Any]:
    """Plotly finds its own margins by drawing again, which a step has no time for."""
    return {"l": left, "r": right, "t": top, "b": bottom, "autoexpand": False}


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
    frame: dict[str, Any] = {
        "template": {},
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
    # Validation would cost more than a whole step; the tests validate every figure instead.
    return go.Figure(list(traces), frame, _validate=False)
