"""A scene is one picture and one sentence. A snapshot is its picture as a lesson stores it.

A snapshot may come from anybody's link, so only plain shapes come back from it.
"""

import html
import json
import re
from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias
from xml.etree import ElementTree

from blotto_core import limits
from blotto_core.errors import BlottoError
from blotto_core.workspace.lesson import Snapshot
from blotto_ui.figures.charts.frame import Chart, with_layout

Picture: TypeAlias = Chart | str
"""A chart, or a drawing as SVG."""


class Scene(NamedTuple):
    title: str
    sentence: str
    picture: Picture

    def mentions(self, names: Iterable[str]) -> bool:
        """Whether it shows any of the names, whole or cut short. One letter names nobody."""
        drawn = self.picture
        text = drawn if isinstance(drawn, str) else json.dumps(drawn, ensure_ascii=False)
        text = html.unescape(f"{self.sentence} {text}")
        words = set(re.findall(r"\w+", text))
        stumps = set(re.findall(r"\w+(?=\s?…)|(?<=…)\w+", text))
        for name in (name for name in names if len(name) > 1):
            parts = re.findall(r"\w+", name)
            is_whole = words.issuperset(parts) if parts else name in text
            if is_whole or any(stump in name for stump in stumps):
                return True
        return False


DAMAGED = "this slide's picture is damaged"
_STORED = "stored"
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


def _plain_chart(text: str) -> Chart:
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
            raise BlottoError(DAMAGED)
        element.attrib = {key: each for key, each in element.items() if key in _ATTRIBUTES}
    return re.sub(r"[\r\n]", " ", ElementTree.tostring(root, "unicode"))


def take_snapshot(picture: Picture, shows_names: bool) -> Snapshot:
    """The picture in the form that a lesson stores."""
    if isinstance(picture, str):
        snapshot = Snapshot("drawing", _plain_drawing(picture), shows_names)
    else:
        chart = _plain_chart(json.dumps(picture))
        snapshot = Snapshot("chart", json.dumps(chart, separators=(",", ":")), shows_names)
    limits.SNAPSHOT_CHARACTERS.check(len(snapshot.content))
    return snapshot


def picture_in(snapshot: Snapshot) -> Picture:
    """The stored picture, without anything that could run or fetch."""
    try:
        if snapshot.kind == "drawing":
            return _plain_drawing(snapshot.content)
        chart = _plain_chart(snapshot.content)
        if not all(
            isinstance(each, int | float) for each in chart["layout"].get("margin", {}).values()
        ):
            raise BlottoError(DAMAGED)
        return with_layout(chart, hovermode=False, dragmode=False, meta=_STORED)
    except (ValueError, LookupError, TypeError, AttributeError, SyntaxError, RecursionError):
        raise BlottoError(DAMAGED) from None


def is_stored(chart: Chart) -> bool:
    """Whether it came from `picture_in`, and so may have settings that Plotly does not know."""
    return bool(chart["layout"].get("meta") == _STORED)
