"""Pictures kept in a lesson. One may come from anybody's link, so only plain shapes come back."""

import json
import re
from typing import Any
from xml.etree import ElementTree

import plotly.graph_objects as go
from plotly.io.json import to_json_plotly

from blotto_core import limits
from blotto_core.errors import BlottoError
from blotto_core.workspace.lesson import Snapshot
from blotto_ui.figures.scene import Picture

_DAMAGED = "this slide's picture is damaged"
_TAGS = {"svg", "g", "rect", "path", "text", "tspan"}
_ATTRIBUTES = {"x", "y", "width", "height", "d", "class", "viewBox", "role", "aria-label"}
_TRACES = {"scatter", "bar", "heatmap"}
_LAYOUT = re.compile(r"[xy]axis\d*|margin|legend|showlegend|shapes|annotations|barmode|\w+_bgcolor")
# A slide is not hovered over or clicked, and these would fill its link.
_LEFT_OUT = re.compile(r"hover.*|customdata|font")
_OTHER_TAG = re.compile(r"<(?!/?b>|br>)")


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items() if not _LEFT_OUT.fullmatch(key)}
    if isinstance(value, list):
        return [_plain(each) for each in value]
    if isinstance(value, float):
        return float(f"{value:.6g}")
    return _OTHER_TAG.sub("&lt;", value) if isinstance(value, str) else value


def _plain_chart(text: str) -> dict[str, Any]:
    chart = json.loads(text)
    layout = {key: each for key, each in chart["layout"].items() if _LAYOUT.fullmatch(key)}
    traces = [each for each in chart["data"] if each["type"] in _TRACES]
    return {"data": _plain(traces), "layout": _plain(layout)}


def _plain_drawing(text: str) -> str:
    root = ElementTree.fromstring(
        " ".join(text[text.index("<svg") : text.rindex("</svg>")].split("\n")) + "</svg>"
    )
    for element in root.iter():
        if element.tag not in _TAGS:
            raise BlottoError(_DAMAGED)
        element.attrib = {key: each for key, each in element.items() if key in _ATTRIBUTES}
    return re.sub(r"[\r\n]", " ", ElementTree.tostring(root, "unicode"))


def take_snapshot(picture: Picture, shows_names: bool) -> Snapshot:
    """The picture in the form that a lesson stores."""
    if isinstance(picture, str):
        snapshot = Snapshot("drawing", _plain_drawing(picture), shows_names)
    else:
        chart = _plain_chart(to_json_plotly(picture.to_dict()))
        snapshot = Snapshot("chart", json.dumps(chart, separators=(",", ":")), shows_names)
    limits.SNAPSHOT_CHARACTERS.check(len(snapshot.content))
    return snapshot


def picture_in(snapshot: Snapshot) -> Picture:
    """The stored picture, without anything that could run or fetch."""
    try:
        if snapshot.kind == "drawing":
            return _plain_drawing(snapshot.content)
        chart = _plain_chart(snapshot.content)
        inert = {"template": {}, "hovermode": False, "dragmode": False}
        return go.Figure(chart["data"], chart["layout"] | inert)
    except (ValueError, LookupError, TypeError, AttributeError, SyntaxError, RecursionError):
        raise BlottoError(_DAMAGED) from None
