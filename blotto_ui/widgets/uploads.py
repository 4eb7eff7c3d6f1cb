"""The ways in from any page: uploaded files, a pasted command or a new game."""

from collections.abc import Callable

import streamlit as st

from blotto_core import limits
from blotto_core.course_ga.engine import Run
from blotto_core.formats.text import decode, parse_values
from blotto_core.game import Game
from blotto_ui.state.commands import load_command, parse_run_command
from blotto_ui.state.tab import Tab
from blotto_ui.state.uploads import Files as Files
from blotto_ui.state.uploads import (
    course_files,
    load_run,
    open_course,
    open_whole,
    take_uploads,
)
from blotto_ui.streamlit_compat import session_value
from blotto_ui.widgets import notices
from blotto_ui.widgets.browser import files_picked, report_missing
from blotto_ui.widgets.controls import keep_text, kept_text, key_for, retire_key, text_box
from blotto_ui.widgets.notices import guarded_callback, notify
from blotto_ui.widgets.session import current_tab


def uploader(
    label: str, name: str, take: Callable[[Files], object], many: bool = False, hidden: bool = False
) -> None:
    """A drop zone that hands its files to `take` once, and then empties itself.

    A saved workspace, or a command with its files, is opened instead, on whichever page.
    So is a course file.
    """
    key = key_for(f"upload-{name}")

    def receive() -> None:
        value = session_value(key)
        files = [(file.name, file.getvalue()) for file in (value if many else [value]) if file]
        retire_key(f"upload-{name}")
        # The uploader's own complaints go when it is emptied.
        arrived = {(file, len(data)) for file, data in files}
        report_missing(each for each in files_picked(key) if tuple(each) not in arrived)
        if opened := open_whole(current_tab(), files):
            notify(opened)
            return
        if courses := course_files(files):
            notify(open_course(current_tab(), courses))
        if others := [file for file in files if file not in courses]:
            take(others)

    def receive_once() -> None:
        # Until the browser has drawn the empty uploader, it sends the old one's files again.
        if key == key_for(f"upload-{name}"):
            guarded_callback(receive, may_name=True)()

    st.file_uploader(
        label,
        accept_multiple_files=many,
        key=key,
        on_change=receive_once,
        label_visibility="collapsed" if hidden else "visible",
    )


def paste_or_upload(label: str, name: str, title: str, placeholder: str, height: int = 200) -> str:
    """Text from a box, which an uploaded file fills."""

    def take(files: Files) -> None:
        file, data = files[0]
        keep_text(name, title, decode(data, file))

    text = text_box(st.text_area, label, name, title, placeholder=placeholder, height=height)
    uploader("Or a file", name, take, hidden=True)
    return text


def strategy_uploader(
    tab: Tab,
    label: str = "Your .in files, or a zip or spreadsheet",
    sift: Callable[[Files], Files] = list,
) -> None:
    """The drop zone whose files join the run. `sift` takes any that the page has a use for."""

    def take_the_rest(files: Files) -> None:
        if rest := sift(files):
            take_uploads(tab, notices, rest)

    uploader(label, "strategies", take_the_rest, many=True)


def command_input(tab: Tab, label: str = "Paste a command") -> None:
    """The box for a pasted BlottoGA command."""
    # A command is a list of file names.
    text = "" if tab.view.hide_names else kept_text("command")
    key = key_for("command", text)

    def load() -> None:
        keep_text("command", "The command last pasted", typed := session_value(key))
        notify(load_command(tab, *parse_run_command(typed)), may_name=True)
        if tab.view.hide_names:
            notify("Loaded the command.")

    with st.form("command-form", border=False):
        st.text_input(label, text, placeholder="./BlottoGA 4 3 2 1 a.in b.in -o", key=key)
        st.form_submit_button("Load command", on_click=guarded_callback(load, may_name=True))


def new_game(tab: Tab) -> None:
    """The New game button and its form."""

    def start() -> None:
        game = Game(parse_values(session_value("new-values")), session_value("new-units"))
        load_run(tab, Run(game, ()))

    with st.popover("New game"), st.form("new-game", border=False):
        st.text_input("Values", "1 2 3 4", key="new-values")
        st.number_input("Units", 1, limits.UNITS.most, 10, key="new-units")
        st.form_submit_button("Start", on_click=guarded_callback(start), type="primary")
