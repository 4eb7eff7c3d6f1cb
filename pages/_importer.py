"""Importing a class: a preview of what was found, which the user can correct."""

from collections.abc import Callable
from typing import Any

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
from blotto_ui.session import remembered
from blotto_ui.uploads import read_files
from blotto_ui.widgets.display import literal, title
from blotto_ui.widgets.notices import complain, reporting, show_error, tell
from blotto_ui.widgets.uploaders import fresh_key, spend_key
from blotto_ui.workspace import Workspace

_PREVIEW_ROWS = 200


def _receive(files: list[tuple[str, Any]]) -> None:
    errors: list[str] = []
    contents = read_files(files, errors)
    for error in errors:
        complain(error)
    spend_key("class")
    if contents:
        st.session_state.importing = fresh_key("class"), contents


def _sources() -> None:
    key = fresh_key("class")
    st.file_uploader(
        "A sheet (CSV, TSV, xlsx, xls), .in files or a zip",
        accept_multiple_files=True,
        key=key,
        on_change=lambda: _receive(
            [(file.name, file.getvalue()) for file in st.session_state[key]]
        ),
    )
    with st.form("cells", border=False):
        st.text_area("Or paste cells", key="pasted-cells", placeholder="team a,3,5,2\nteam b,4,4,2")
        st.form_submit_button(
            "Read the cells",
            on_click=lambda: _receive([("pasted", st.session_state["pasted-cells"])]),
        )


def _choose_columns(sheet: Contents, key: str) -> tuple[Columns, int]:
    try:
        guess = remembered("layout", key, lambda: guess_layout(sheet.sheet, None))
    except BlottoError as error:
        guess = Layout((), None, str(error))
    if guess.doubt:
        st.warning(literal(f"Please check the columns: {guess.doubt}."))
    header, _ = split_header(sheet.sheet, guess.columns)
    labels = {
        column: f"{column_letters(column)}: {clipped((header or sheet.sheet[0]).cell(column), 14)}"
        for column in range(max(len(row.cells) for row in sheet.sheet))
    }
    battlefields, names = st.columns([4, 1])
    columns = battlefields.multiselect(
        "Battlefield columns, in order",
        list(labels),
        guess.columns,
        labels.__getitem__,
        key=f"{key}-columns",
        wrap=True,
    )
    labels[NO_NAMES] = "none"
    found = len(labels) - 1 if guess.name_column is None else guess.name_column
    return tuple(columns), names.selectbox(
        "Names", list(labels), found, labels.__getitem__, key=f"{key}-names"
    )


def _preview(intake: Intake) -> None:
    for note in intake.notes:
        st.caption(literal(note))
    halves = st.columns([2, 3] if intake.set_aside else 1)
    with halves[0]:
        title(f"{counted(len(intake.entries), 'entry', 'entries')} can play")
        rows = [(each.name, format_play(each.strategy)) for each in intake.entries[:_PREVIEW_ROWS]]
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
            st.dataframe(
                pd.DataFrame(aside, columns=["where", "why", "name", "file"]),
                hide_index=True,
                height=250,
            )


def _review(
    workspace: Workspace, key: str, files: list[Contents], done: Callable[[], None]
) -> None:
    columns, name_column = (
        _choose_columns(files[0], key) if len(files) == 1 and files[0].sheet else (None, None)
    )
    if columns == ():
        st.info("Choose the columns that hold the unit counts.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        units = st.number_input(
            "Units",
            0,
            limits.UNITS.most,
            None,
            placeholder="commonest",
            key=f"{key}-units",
            width=170,
        )
        intake = remembered(
            "intake",
            (key, columns, name_column, units),
            lambda: take_in(files, None, units, columns, name_column),
        )
        size = intake.entries[0].strategy.battlefields if intake.entries else 1
        fitting = [
            game.values
            for game in (workspace.tournament.game, workspace.game)
            if game.battlefields == size
        ]
        values_key = f"{key}-values-{size}"
        st.text_input(
            "Battlefield values, in the columns' order. These are a guess: files hold none.",
            " ".join(map(str, [*fitting, range(1, size + 1)][0])),
            key=values_key,
        )

        @reporting
        def start() -> None:
            workspace.set_tournament(
                intake.roster(parse_values(st.session_state[values_key])),
                map(str, intake.set_aside),
            )
            if intake.set_aside:
                tell(
                    f"{counted(len(intake.set_aside), 'row')} set aside; Import lists the reasons."
                )
            done()

        st.button(
            "Start the tournament", type="primary", on_click=start, disabled=not intake.entries
        )
    _preview(intake)


def importer(workspace: Workspace, done: Callable[[], None]) -> None:
    sources, review = st.columns([1, 3], gap="medium")
    with sources:
        _sources()
    with review:
        if "importing" not in st.session_state:
            st.info("One row for each entry. Titles, comments and other columns may stay in.")
            if aside := workspace.saved.set_aside:
                title("Set aside from the present class")
                st.dataframe(pd.DataFrame({"row": aside}), hide_index=True)
            return
        key, files = st.session_state.importing
        try:
            _review(workspace, key, files, done)
        except BlottoError as error:
            show_error(error)
