"""A scene is one picture and one sentence: what is presented, downloaded or made a slide."""

from typing import NamedTuple, TypeAlias

import plotly.graph_objects as go

Picture: TypeAlias = go.Figure | str
"""A chart, or a drawing as SVG."""


class Scene(NamedTuple):
    title: str
    sentence: str
    picture: Picture
