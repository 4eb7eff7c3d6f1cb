"""Importing a class: a preview of what was found, which the user can correct."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from blotto_core import limits
from blotto_core.errors import BlottoError, counted
from blotto_core.formats.cells import Columns, column_letters
from blotto_core.formats.leaderboard import format_play
from blotto_core.formats.text import parse_values
from blotto_core.importing.any_file import Contents
from blotto_core.importing.columns import NO_NAMES, Layout, guess_layout
from blotto_core.importing.headings import split_header
from blotto_core.importing.intake import Intake, take_in
from blotto_ui.figures.style import clipped
from blotto_ui.state.tab import Tab
from blotto_ui.state.uploads import read_files
from blotto_ui.widgets.controls import (
    bound_to_view,
    key_for,
    retire_key,
    select,
)
from blotto_ui.widgets.display import literal, title
from blotto_ui.widgets.notices import intent, notify, notify_error, show_error
from blotto_ui.widgets.session import widget_value
from blotto_ui.widgets.uploads import Files, uploader

_PREVIEW_ROWS = 200
_ACTIVITY = "import"
_CHOICES = ("import-columns", "import-names", "import-units", "import-values")


def _receive(tab: Tab, files: Files) -> None:
    errors: list[str] = []
    readable = [file for file in files if read_files([file], errors)]
    for error in errors:
        notify_error(error, may_name=True)
    if readable:
        tab.activities.keep(_ACTIVITY, "A class's entries, as uploaded", readable)
        for name in _CHOICES:
            tab.choose(name, None)


def _sources(tab: Tab) -> None:
    label = "A sheet (CSV, TSV, xlsx, xls), .in files or a zip"
    uploader(label, "class", lambda files: _receive(tab, files), many=True)
    key = key_for("cells", tab.view.hide_names)

    def read() -> None:
        _receive(tab, [("pasted", widget_value(key).encode())])
        if tab.view.hide_names:
            retire_key("cells")

    with st.form("cells", border=False):
        st.text_area("Or paste cells", key=key, placeholder="team a,3,5,2\nteam b,4,4,2")
        st.form_submit_button("Read the cells", on_click=intent(read, may_name=True))


def _choose_columns(tab: Tab, sheet: Contents) -> tuple[Columns, int]:
    try:
        guess = tab.cache.get("layout", sheet, lambda: guess_layout(sheet.sheet, None))
    except BlottoError as error:
        guess = Layout((), None, str(error))
    if guess.doubt:
        st.warning(literal(f"Please check the columns: {guess.doubt}."))
    header, _ = split_header(sheet.sheet, guess.columns)
    # Without a header, the first row stands in for one, and that is an entry.
    top = header if header or tab.view.hide_names else sheet.sheet[0]
    labels = {
        column: column_letters(column) + (f": {clipped(top.cell(column), 14)}" if top else "")
        for column in range(max(len(row.cells) for row in sheet.sheet))
    }
    battlefields, names = st.columns([4, 1])
    columns = [each for each in tab.chosen("import-columns", guess.columns) if each in labels]
    battlefields.multiselect(
        "Battlefield columns, in order",
        list(labels),
        columns,
        labels.__getitem__,
        wrap=True,
        **bound_to_view("import-columns", columns, labels),
    )
    found = NO_NAMES if guess.name_column is None else guess.name_column
    with names:
        return tuple(columns), select("Names", labels | {NO_NAMES: "none"}, "import-names", found)


def _preview(intake: Intake, hidden: bool) -> None:
    if hidden and (intake.notes or intake.set_aside):
        st.caption("Switch off Hide names for notes and reasons, which can quote the sheet.")
    for note in () if hidden else intake.notes:
        st.caption(literal(note))
    halves = st.columns([2, 3] if intake.set_aside else 1)
    with halves[0]:
        title(f"{counted(len(intake.entries), 'entry', 'entries')} can play")
        rows = [
            (f"entry {number}" if hidden else each.name, format_play(each.strategy))
            for number, each in enumerate(intake.entries[:_PREVIEW_ROWS], 1)
        ]
        st.dataframe(
            pd.DataFrame(rows, columns=["name", "allocation"]), hide_index=True, height=250
        )
    if intake.set_aside:
        with halves[1]:
            title(f"{len(intake.set_aside):,} set aside")
            aside = [
                (each.place.rpartition(", ")[2], each.reason, each.name, each.place)
                for each in intake.set_aside
            ]
            if not hidden:
                table = pd.DataFrame(aside, columns=["where", "why", "name", "file"])
                st.dataframe(table, hide_index=True, height=250)


def _review(tab: Tab, files: list[Contents], done: Callable[[], None]) -> None:
    is_one_sheet = len(files) == 1 and files[0].sheet
    columns, name_column = _choose_columns(tab, files[0]) if is_one_sheet else (None, None)
    if columns == ():
        st.info("Choose the columns that hold the unit counts.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        units: int | None = tab.chosen("import-units", None)
        st.number_input(
            "Units",
            0,
            limits.UNITS.most,
            units,
            placeholder="commonest",
            width=170,
            **bound_to_view("import-units", units),
        )
        intake = tab.cache.get(
            "intake",
            (files, columns, name_column, units),
            lambda: take_in(files, None, units, columns, name_column),
        )
        size = intake.entries[0].strategy.battlefields if intake.entries else 1
        fitting = [g.values for g in (tab.tournament.game, tab.game) if g.battlefields == size]
        guess = " ".join(map(str, [*fitting, range(1, size + 1)][0]))
        values = tab.chosen("import-values", guess)
        st.text_input(
            "Battlefield values, in the columns' order. These are a guess: files hold none.",
            values,
            **bound_to_view("import-values", values),
        )

        def start() -> None:
            roster = intake.roster(parse_values(tab.chosen("import-values", guess)))
            tab.edit(lambda document: document.with_tournament(roster, map(str, intake.set_aside)))
            if intake.set_aside:
                rows = counted(len(intake.set_aside), "row")
                notify(f"{rows} set aside; Import lists the reasons.")
            done()

        st.button(
            "Start the tournament",
            type="primary",
            on_click=intent(start),
            disabled=not intake.entries,
        )
    _preview(intake, tab.view.hide_names)


def importer(tab: Tab, done: Callable[[], None]) -> None:
    sources, review = st.columns([1, 3], gap="medium")
    with sources:
        _sources(tab)
    with review:
        if not (uploaded := tab.activities.get(_ACTIVITY, Files)):
            st.info("One row for each entry. Titles, comments and other columns may stay in.")
            if (aside := tab.document.set_aside) and not tab.view.hide_names:
                title("Set aside from the present class")
                st.dataframe(pd.DataFrame({"row": aside}), hide_index=True)
            return
        try:
            _review(
                tab, tab.cache.get("contents", uploaded, lambda: read_files(uploaded, [])), done
            )
        except BlottoError as error:
            show_error(error)
