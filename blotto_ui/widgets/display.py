"""Putting words and downloads on a page."""

import mimetypes
import re
from collections.abc import Callable
from html import escape
from typing import Any, Literal

import streamlit as st

from blotto_core.formats.exports import for_spreadsheets
from blotto_ui.figures.style import CSS_COLOURS
from blotto_ui.paths import STATIC
from blotto_ui.widgets.session import current_session, current_tab

_STYLE = (STATIC / "style.css").read_text(encoding="utf-8")
_PRESENT = (STATIC / "present.css").read_text(encoding="utf-8")
_LONG_COMMAND = 200


def presenting() -> bool:
    """Whether Present is on. For widgets alone: a page never asks."""
    return current_tab().view.presenting


def style_page() -> None:
    st.html(f"<style>{CSS_COLOURS}{_STYLE}{_PRESENT if presenting() else ''}</style>")


def escape_markdown(text: str) -> str:
    """Users' text for anything that reads Markdown: a code span that the text cannot close."""
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {' '.join(text.split())} {fence}"


def headline(title: str, sentence: str) -> None:
    """A page has one. Give it before the pictures, as it is their sentence when presenting."""
    current_session().stage.title, current_session().stage.sentence = title, sentence
    if not presenting():
        show_headline(title, sentence)


def show_headline(title: str, sentence: str) -> None:
    st.html(f'<h1 class="headline"><b>{escape(title)}</b> {escape(sentence)}</h1>')


def title(text: str) -> None:
    """A small heading of plain text."""
    st.html(f'<p class="title">{escape(text)}</p>')


def command_line(command: str) -> None:
    """A command, with a button that copies it."""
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
