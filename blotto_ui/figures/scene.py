"""A scene is one picture and one sentence: what is presented, downloaded or made a slide."""

import html
import json
import re
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from blotto_ui.figures.charts.frame import Chart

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
