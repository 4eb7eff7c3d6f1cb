"""Putting words and downloads on a page."""

import mimetypes
import re
from collections.abc import Callable
from dataclasses import replace
from html import escape
from typing import Any, Literal

import streamlit as st

from blotto_core.errors import counted
from blotto_core.formats.exports import for_spreadsheets
from blotto_core.game import Game
from blotto_core.rules import Course
from blotto_ui.figures.style import CSS_COLOURS
from blotto_ui.paths import STATIC
from blotto_ui.widgets.session import current_session, current_tab

_STYLE = (STATIC / "style.css").read_text(encoding="utf-8")
_PRESENT = (STATIC / "present.css").read_text(encoding="utf-8")
_LONG_COMMAND = 200
_MOST_VALUES_SAID, _ROOM_IN_HEADER = 12, 172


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


def name_game(game: Game | None) -> None:
    """Before the headline of a page that does not run -x: the game of its battles, or none."""
    current_session().stage.game = game and replace(game, course=Course(game.course.battle))


def _game_line(game: Game) -> str:
    values = f"values {', '.join(map(str, game.values))}"
    if game.battlefields > _MOST_VALUES_SAID:
        values = f"{game.battlefields} battlefields"
    said = f"Game: {counted(game.units, 'unit')} on {values}."
    if game.course.sentences:
        said += f" <b>Other rules:</b> {' '.join(game.course.sentences)}"
    elif current_tab().document.course.battle.sentences:
        said += " This page uses the published rules."
    return f'<p class="game{" in-header" * (len(said) <= _ROOM_IN_HEADER)}">{said}</p>'


def show_headline(title: str, sentence: str) -> None:
    """With the game and its rules, which go in the header's free middle if they fit there."""
    game = current_session().stage.game
    line = _game_line(game) if game else ""
    st.html(f'<h1 class="headline"><b>{escape(title)}</b> {escape(sentence)}</h1>{line}')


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
