"""Pieces of the site's HTML. All text is escaped here."""

import base64
import json
import re
from collections.abc import Mapping
from html import escape
from typing import Any

from blotto_core.formats.exports import zipped
from blotto_ui.figures.scene import Picture

_LEAST_SCALE = 0.4


def paragraph(text: str, kind: str = "") -> str:
    """`kind` is its class: "note", "error" or "muted"."""
    return f'<p class="{kind}">{escape(text)}</p>'


def listing(text: str) -> str:
    """Text to copy."""
    return f"<pre>{escape(text)}</pre>"


def button(label: str, event: str, value: object = "") -> str:
    """It sends that event to the view."""
    return f'<button name="{event}" value="{escape(str(value))}">{escape(label)}</button>'


def zip_link(label: str, name: str, files: Mapping[str, str]) -> str:
    """A link that holds a small zip."""
    address = f"data:application/zip;base64,{base64.b64encode(zipped(files)).decode()}"
    return f'<a href="{address}" download="{escape(name)}.zip">{escape(label)}</a>'


def options(labels: Mapping[Any, str], chosen: object = None) -> str:
    """The inside of a select element."""
    return "".join(
        f'<option value="{escape(str(key))}"{" selected" * (key == chosen)}>{escape(text)}</option>'
        for key, text in labels.items()
    )


def select(label: str, name: str, labels: Mapping[Any, str], chosen: object) -> str:
    """A drop-down list for the field `name`."""
    return f'<label>{label} <select name="{name}">{options(labels, chosen)}</select></label>'


def picture_html(picture: Picture, height: int = 360, event: str = "") -> str:
    """A drawing, or a chart for site.js to plot. A click on the chart sends `event`."""
    if not isinstance(picture, str):
        chart = escape(json.dumps(picture, separators=(",", ":")))
        settings = f'style="height:{height}px" data-event="{event}" data-chart="{chart}"'
        return f'<div class="chart" {settings}></div>'
    width = int(found[1]) if (found := re.search(r'viewBox="0 0 (\d{1,6})', picture)) else 0
    size = f"--height:{height}px;--least:{width * _LEAST_SCALE:.0f}px;--most:{width}px"
    return f'<div class="picture" style="{size}">{picture}</div>'
