"""The ways in from any page: uploaded files, a pasted command or a new game."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from blotto_core import limits
from blotto_core.course_ga.engine import Run
from blotto_core.errors import AmbiguousError, counted
from blotto_core.formats.text import decode, parse_values
from blotto_core.game import Game
from blotto_ui.state.commands import load_command, parse_run_command
from blotto_ui.state.tab import Tab
from blotto_ui.state.uploads import Files as Files
from blotto_ui.state.uploads import add_uploads, course_files, open_course, open_whole
from blotto_ui.widgets.browser import files_picked, report_missing
from blotto_ui.widgets.controls import keep_text, kept_text, key_for, retire_key, text_box
from blotto_ui.widgets.display import escape_markdown
from blotto_ui.widgets.notices import guarded_callback, notify, notify_error, offer
from blotto_ui.widgets.session import current_tab, widget_value


def uploader(
    label: str, name: str, take: Callable[[Files], object], many: bool = False, hidden: bool = False
) -> None:
    """A drop zone that hands its files to `take` once, and then empties itself.

    A saved workspace, or a command with its files, is opened instead, on whichever page.
    So is a course file.
    """
    key = key_for(f"upload-{name}")

    def receive() -> None:
        value = widget_value(key)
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


_ANSWERS = {"values": "Use {} battlefields", "units": "Use {} units", "sheet": "Read the sheet {}"}
_MOST_CHOICES = 8


def load_run(tab: Tab, run: Run) -> None:
    """Make this the visitor's run, and go to its start."""
    tab.edit(lambda document: document.with_run(run), step=0)


def strategy_uploader(
    tab: Tab,
    label: str = "Files: .in, zip, sheet, output or course",
    sift: Callable[[Files], Files] = list,
) -> None:
    """The drop zone whose files join the run. `sift` takes any that the page has a use for."""

    def start(run: Run) -> None:
        load_run(tab, run)
        notify(f"Started a new game of {run.game}. Please check the battlefield values.")

    def ask(question: AmbiguousError, files: Files, answers: dict[str, object]) -> None:
        notify_error(f"Nothing is loaded yet, as {question}. Which is right?", may_name=True)
        for each in question.choices[:_MOST_CHOICES]:
            label = _ANSWERS[question.about].format(
                escape_markdown(each) if isinstance(each, str) else each
            )
            offer(
                label,
                partial(take, files, **answers | {question.about: each}),
                may_name=question.about == "sheet",
            )

    def take(files: Files, **answers: object) -> None:
        result = add_uploads(tab, files, **answers)
        if result.question:
            ask(result.question, files, answers)
        for message in result.messages:
            notify(message, may_name=True)
        for error in result.errors:
            notify_error(error, may_name=True)
        if export := result.export:
            notify("This is a population that was exported from your run. Nothing has changed yet.")
            offer("Replace the run with it", partial(load_run, tab, export))
            offer("Add it to the run", partial(take, files, **answers, merge=True))
        if run := result.other_game:
            shape = f"{counted(run.game.units, 'unit')}, {run.game.battlefields} battlefields"
            offer(f"Start a new game with the upload ({shape})", lambda: start(run))

    def take_the_rest(files: Files) -> None:
        if rest := sift(files):
            take(rest)

    uploader(label, "strategies", take_the_rest, many=True)


def command_input(tab: Tab, label: str = "Paste a command") -> None:
    """The box for a pasted BlottoGA command."""
    # A command is a list of file names.
    text = "" if tab.view.hide_names else kept_text("command")
    key = key_for("command", text)

    def load() -> None:
        keep_text("command", "The command last pasted", typed := widget_value(key))
        notify(load_command(tab, *parse_run_command(typed)), may_name=True)
        if tab.view.hide_names:
            notify("Loaded the command.")

    with st.form("command-form", border=False):
        st.text_input(label, text, placeholder="./BlottoGA 4 3 2 1 a.in b.in -o", key=key)
        st.form_submit_button("Load command", on_click=guarded_callback(load, may_name=True))


def new_game(tab: Tab) -> None:
    """The New game button and its form."""

    def start() -> None:
        game = Game(parse_values(widget_value("new-values")), widget_value("new-units"))
        load_run(tab, Run(game, ()))

    with st.popover("New game"), st.form("new-game", border=False):
        st.text_input("Values", "1 2 3 4", key="new-values")
        st.number_input("Units", 1, limits.UNITS.most, 10, key="new-units")
        st.form_submit_button("Start", on_click=guarded_callback(start), type="primary")
