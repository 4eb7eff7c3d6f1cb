"""The colours, which mean the same on every page, and the frame that every figure shares."""

import html
import string
from collections.abc import Iterable, Sequence
from typing import Any

import plotly.graph_objects as go

from blotto_core.game import Game

Trace = dict[str, Any]

WIN, LOSS = "#2477bf", "#ee9332"
PARENTS = ("#a565cf", "#16a07f")
# For things told apart only by name (Okabe and Ito's set). Dashes or labels always go with them.
SERIES = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8a93a3")
DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot", "solid")
DIAMOND = {
    "symbol": "diamond",
    "size": 15,
    "color": "#ffd92f",
    "line": {"width": 1.5, "color": "#111"},
}
"""The marker for the one point that matters."""
GREY, FAINT = "#8a93a3", "rgba(138,147,163,0.22)"
WIN_SCALE = [[0, "#d9660c"], [0.25, "#f5c08a"], [0.5, "#eeeeec"], [0.75, "#a4cbeb"], [1, "#3586cc"]]
"""Light enough throughout for black figures."""
FONT_SIZE, PRESENTED_FONT_SIZE = 16, 22
LEGEND = {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom"}
_LETTER_WIDTHS = {
    **dict.fromkeys(string.ascii_uppercase, 10.5),
    **dict.fromkeys("mwMW@%…", 13.5),
    **dict.fromkeys(" ·.,:'()fijlrt", 5.0),
}
_LONGEST_SEARCHED = 60
CSS_COLOURS = f":root {{ --win: {WIN}; --loss: {LOSS}; --a: {PARENTS[0]}; --b: {PARENTS[1]}; }}"


def escape_plotly(text: str) -> str:
    """Users' text for Plotly, which reads HTML."""
    return html.escape(text, quote=False)


def clipped(name: str, longest: int) -> str:
    name = " ".join(name.split())
    return name if len(name) <= longest else name[: longest - 1] + "…"


def shortened(names: Sequence[str], longest: int) -> list[str]:
    """Names cut at the end or, where that would make different ones alike, in the middle."""
    tidy = [" ".join(name.split()) for name in names]

    def cut(name: str, head: int, end: int) -> str:
        """Its first `head` letters and as many as fit of those that stop `end` from its end."""
        if len(name) <= longest:
            return name
        stop, room = len(name) - end, longest - head - (2 if end else 1)
        return f"{name[:head]}…{name[max(stop - room, head) : stop]}{'…' if end else ''}"

    heads = [longest - 1, *sorted(range(longest), key=lambda head: abs(head - longest * 0.55))]
    ends = range(1, min(max(map(len, tidy), default=0), _LONGEST_SEARCHED))
    for head, end in (*((head, 0) for head in heads), *((longest // 4, end) for end in ends)):
        if len(set(labels := [cut(name, head, end) for name in tidy])) == len(set(tidy)):
            return labels
    return [f"{clipped(name, longest - 3)} {number}" for number, name in enumerate(tidy)]


def short_labels(names: Sequence[str], longest: int = 16) -> list[str]:
    return [escape_plotly(name) for name in shortened(names, longest)]


def battlefield_labels(game: Game, longest: int) -> list[str]:
    """Where Castle 1, Castle 2 ... do not fit, #1, #2 ... say more than their stumps would."""
    starts, _, ends = zip(*(label.rpartition(" ") for label in game.labels), strict=True)
    if max(map(len, game.labels)) > longest and len(set(starts)) == 1 and starts[0]:
        return shortened([f"#{end}" if end.isdigit() else end for end in ends], longest)
    return shortened(game.labels, longest)


def battlefield_ticks(game: Game, longest: int = 12) -> list[str]:
    if not game.names:
        return [str(value) for value in game.values]
    return [
        f"{n}<br>{v}"
        for n, v in zip(
            map(escape_plotly, battlefield_labels(game, longest)), game.values, strict=True
        )
    ]


def short(name: str, longest: int = 16) -> str:
    return escape_plotly(clipped(name, longest))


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


def enlarged(chart: go.Figure) -> go.Figure:
    """A copy for the back row. Larger type needs wider margins."""
    spec = chart.to_dict()
    layout, margin = spec["layout"], spec["layout"].get("margin", {})
    layout["font"] = {"size": PRESENTED_FONT_SIZE, "family": "Source Sans, sans-serif"}
    margin.update({side: margin.get(side, 8) * PRESENTED_FONT_SIZE // FONT_SIZE for side in "lrtb"})
    return go.Figure(spec["data"], layout | {"template": {}}, _validate=False)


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
