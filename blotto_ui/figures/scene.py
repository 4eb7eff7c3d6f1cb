"""A scene is one picture and one sentence: what is presented, downloaded or made a slide."""

from typing import NamedTuple, TypeAlias

from blotto_ui.figures.charts.frame import Chart

Picture: TypeAlias = Chart | str
"""A chart, or a drawing as SVG."""


class Scene(NamedTuple):
    title: str
    sentence: str
    picture: Picture
