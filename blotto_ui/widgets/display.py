"""Putting figures and words on a page."""

import mimetypes
import re
from collections.abc import Callable, Sequence
from html import escape
from typing import Any, Literal

import plotly.graph_objects as go
import streamlit as st

_CHART_FONT = 16
_LONG_COMMAND = 200


def literal(text: str) -> str:
    """Users' text for anything that reads Markdown: a code span that the text cannot close."""
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {' '.join(text.split())} {fence}"


def headline(title: str, sentence: str) -> None:
    st.html(f'<h1 class="headline"><b>{escape(title)}</b> {escape(sentence)}</h1>')


def title(text: str) -> None:
    st.html(f'<p class="title">{escape(text)}</p>')


def chart(figure: go.Figure, key: str, height: int = 380, **selection: Any) -> None:
    figure.layout.font = {"size": _CHART_FONT, "family": "Source Sans, sans-serif"}
    # With no theme, Streamlit still supplies the page's text colour, light or dark.
    st.plotly_chart(
        figure, key=key, height=height, theme=None, config={"displayModeBar": False}, **selection
    )


def choice(label: str, options: Sequence[str], key: str, default: str | None = None) -> str:
    """A row of buttons of which one is always down, kept across pages."""
    return st.segmented_control(
        label,
        options,
        default=default or options[0],
        required=True,
        key=key,
        label_visibility="collapsed",
        persist_state="session",
    )


def command_line(command: str) -> None:
    height: Literal["content"] | int = "content" if len(command) < _LONG_COMMAND else 130
    st.code(command, language=None, wrap_lines=True, height=height)


def download(label: str, make: Callable[[], str | bytes], file_name: str, **options: Any) -> None:
    """A download whose content is made only when it is asked for."""
    mime = mimetypes.guess_type(file_name)[0] or "text/plain"
    icon = ":material/download:"
    st.download_button(label, make, file_name, mime, icon=icon, on_click="ignore", **options)


def page_of(count: int, size: int, key: str) -> slice:
    """The items to show, with a pager if they fill more than one page."""
    pages = -(-count // size)
    page = st.pagination(pages, key=f"{key}-{pages}") if pages > 1 else 1
    return slice((page - 1) * size, page * size)
