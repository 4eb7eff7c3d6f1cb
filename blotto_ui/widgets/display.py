"""Putting figures and words on a page."""

import mimetypes
import re
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from html import escape
from typing import Any, Literal

import plotly.graph_objects as go
import streamlit as st

from blotto_core.formats.exports import for_spreadsheets
from blotto_ui.figures.style import CSS_COLOURS, FONT_SIZE
from blotto_ui.paths import PACKAGE
from blotto_ui.widgets.session import current_tab

_STYLE = (PACKAGE / "style.css").read_text(encoding="utf-8")
_PRESENTED_FONT = 20
_PRESENTED_HEIGHT = 0.88
_LONG_COMMAND = 200


def presenting() -> bool:
    return current_tab().view.presenting


def style_page() -> None:
    # Tables that are large already grow less, or they would leave the screen.
    larger = f"html {{ font-size: {_PRESENTED_FONT}px !important; --large: 1.08em; }}"
    st.html(f"<style>{CSS_COLOURS}{_STYLE}{larger if presenting() else ''}</style>")


def tucked_away(label: str) -> AbstractContextManager[object]:
    """For controls that a presentation folds behind a button."""
    return st.popover(label) if presenting() else nullcontext()


def literal(text: str) -> str:
    """Users' text for anything that reads Markdown: a code span that the text cannot close."""
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {' '.join(text.split())} {fence}"


def headline(title: str, sentence: str) -> None:
    st.html(f'<h1 class="headline"><b>{escape(title)}</b> {escape(sentence)}</h1>')


def title(text: str) -> None:
    st.html(f'<p class="title">{escape(text)}</p>')


def svg(markup: str) -> None:
    """st.html would strip it. It must be one line with text escaped, so that no Markdown runs."""
    st.markdown(markup, unsafe_allow_html=True)


def chart(figure: go.Figure, key: str, height: int = 380, **selection: Any) -> None:
    size = _PRESENTED_FONT if presenting() else FONT_SIZE
    figure.layout.font = {"size": size, "family": "Source Sans, sans-serif"}
    if presenting():
        # Larger type needs wider margins, and leaves less of the screen for the picture.
        height, margin = round(height * _PRESENTED_HEIGHT), figure.layout.margin
        margin.update({side: margin[side] * size // FONT_SIZE for side in "lrtb"})
    st.plotly_chart(
        figure, key=key, height=height, theme=None, config={"displayModeBar": False}, **selection
    )


def command_line(command: str) -> None:
    height: Literal["content"] | int = "content" if len(command) < _LONG_COMMAND else 130
    st.code(command, language=None, wrap_lines=True, height=height)


def download(label: str, make: Callable[[], str | bytes], file_name: str, **options: Any) -> None:
    """A download whose content is made only when it is asked for."""
    mime = mimetypes.guess_type(file_name)[0] or "text/plain"
    icon = ":material/download:"

    def content() -> str | bytes:
        made = make()
        return (
            for_spreadsheets(made) if file_name.endswith(".csv") and isinstance(made, str) else made
        )

    st.download_button(label, content, file_name, mime, icon=icon, on_click="ignore", **options)
