"""Importing a class: what was read, and questions on its sheet, columns and rows."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from blotto_core import limits
from blotto_core.errors import AmbiguousError, BlottoError, counted
from blotto_core.formats.sheet import column_letters
from blotto_core.formats.text import parse_values
from blotto_core.importing.any_file import read_any, sheet_names
from blotto_core.importing.contents import Contents
from blotto_core.importing.entries import ImportResult, import_entries
from blotto_core.importing.headings import is_surely_header
from blotto_core.importing.layout import Layout, find_layout, name_columns
from blotto_core.importing.repeats import Keep
from blotto_core.importing.table import Table
from blotto_ui.figures.tables import ReadRow, read_table
from blotto_ui.figures.tables import table as table_markup
from blotto_ui.state.tab import Tab
from blotto_ui.state.uploads import read_files
from blotto_ui.streamlit_compat import session_value
from blotto_ui.widgets.controls import (
    controlled,
    controlled_by_view,
    key_for,
    page_of,
    retire_key,
    select,
)
from blotto_ui.widgets.display import escape_markdown, title
from blotto_ui.widgets.notices import guarded_callback, notify, notify_error, show_error
from blotto_ui.widgets.uploads import Files, uploader

_SHEET_CHOICES = ("import-columns", "import-names", "import-weights", "import-plays")
_NONE = -1


def _pick_sheet(tab: Tab, names: Sequence[str], read: str | None) -> None:
    hidden = tab.view.hide_names
    labels = [f"sheet {number}" if hidden else name for number, name in enumerate(names, 1)]
    position = names.index(read) if read in names else None

    def pick(new: int | None) -> None:
        for name in _SHEET_CHOICES:
            tab.choose(name, None)
        tab.choose("import-sheet", None if new is None else names[new])

    st.selectbox(
        "Sheet",
        range(len(names)),
        position,
        labels.__getitem__,
        placeholder="Pick a sheet",
        **controlled("import-sheet", position, pick, labels),
    )


def _column_labels(table: Table, hidden: bool) -> dict[int, str]:
    """Letters with full headings. What only seems to be a header may be someone's entry."""
    if hidden and not (table.header and is_surely_header(table.header)):
        table = replace(table, header=None)
    return {
        c: f"{column_letters(c)}: {table.heading(c)}".removesuffix(": ") for c in range(table.width)
    }


def _choose_layout(tab: Tab, table: Table, battlefields: int | None) -> Layout:
    """The layout as found and then corrected. It keeps its doubt until the user has answered."""
    labels = _column_labels(table, tab.view.hide_names)
    chosen: list[int] | None = tab.chosen("import-columns", None)
    given = tuple(column for column in chosen or () if column in labels)
    found = tab.cache.get(
        "layout", (table, battlefields, given), lambda: find_layout(table, battlefields, given)
    )
    columns = list(found.columns if chosen is None else given)
    if found.doubt and chosen is None:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(
                escape_markdown(f"Which columns hold the units? We ask because {found.doubt}.")
            )
            if columns:
                confirm = guarded_callback(lambda: tab.choose("import-columns", columns))
                st.button("These are right", on_click=confirm)
    wide, narrow = st.columns([4, 1])
    wide.multiselect(
        "Battlefield columns, in order",
        list(labels),
        columns,
        labels.__getitem__,
        select_all=False,
        wrap=True,
        **controlled_by_view("import-columns", columns, labels),
    )

    def one_column(label: str, name: str, guess: int | None) -> int | None:
        column = select(label, labels | {_NONE: "none"}, name, _NONE if guess is None else guess)
        return None if column == _NONE else column

    with narrow:
        weights = None
        # Weights make the sheet one mixed strategy, which a class seldom is.
        if found.may_have_weights:
            weights = one_column("Weights", "import-weights", found.weight_column)
        names = one_column("Names", "import-names", found.name_column) if weights is None else None
    return Layout(tuple(columns), names, weights, found.doubt)


_FIRST_ROWS, _ROWS_A_PAGE = 3, 50


def _own_choices(tab: Tab) -> dict[int, bool]:
    """Whether a row plays, for those on which the user has had the last word."""
    pairs: list[tuple[int, bool]] = tab.chosen("import-plays", [])
    return dict(pairs)


def _rows(result: ImportResult, one_file: bool, hidden: bool) -> list[ReadRow]:
    places = [
        each.place.rpartition(", ")[2] if one_file else each.place for each in result.verdicts
    ]
    if hidden:
        places = [
            place if one_file and ", " in each.place else f"#{number}"
            for number, (place, each) in enumerate(zip(places, result.verdicts, strict=True), 1)
        ]
    remarks = {}
    for repeat in result.repeats:
        for position in repeat.positions:
            other = places[repeat.positions[position == repeat.positions[0]]]
            remarks[position] = f"same {repeat.shared} as {other}"
    rows, playing = [], 0
    for position, each in enumerate(result.verdicts):
        name = each.name or (each.entry.name if each.entry else "")
        remark = each.reason or remarks.get(position, "")
        if not each.reason:
            playing += 1
        if hidden:
            name = "" if each.reason else f"entry {playing}"
            remark = "switch off Hide names to see why" if set(remark) & set("'\"") else remark
        strategy = each.entry.strategy if each.entry else None
        rows.append(ReadRow(places[position], name, strategy, remark, not each.reason, each.fits))
    return rows


def _leave_out(tab: Tab, rows: list[ReadRow]) -> None:
    labels = {n: f"{row.place} {row.name}".strip() for n, row in enumerate(rows) if row.fits}
    out = [position for position in labels if not rows[position].plays]

    def change(new: list[int]) -> None:
        changed = {position: position not in new for position in set(new) ^ set(out)}
        tab.choose("import-plays", list((_own_choices(tab) | changed).items()))

    st.multiselect(
        "Rows to leave out",
        list(labels),
        out,
        labels.__getitem__,
        placeholder="None",
        wrap=True,
        select_all=False,
        **controlled("import-plays", out, change, labels),
    )


def _show_rows(tab: Tab, result: ImportResult, headings: list[str], one_file: bool) -> None:
    """`headings` are those of the names and then of the battlefields."""
    hidden = tab.view.hide_names
    rows = _rows(result, one_file, hidden)
    summary, chooser = st.columns([2, 3], vertical_alignment="bottom")
    with summary:
        aside = f"; {len(result.set_aside):,} set aside" if result.set_aside else ""
        title(f"{counted(len(result.entries), 'entry', 'entries')} can play{aside}")
    with chooser:
        _leave_out(tab, rows)
    for note in () if hidden else result.notes:
        st.caption(escape_markdown(note))
    if hidden and result.notes:
        st.caption("Switch off Hide names to see the notes on how the files were read.")
    # A few rows to check the columns by, and then those that need a look.
    rows[_FIRST_ROWS:] = sorted(rows[_FIRST_ROWS:], key=lambda row: not row.remark)
    place = st.container()
    shown = rows[page_of(len(rows), _ROWS_A_PAGE, "import-page")]
    place.html(read_table(headings[0], headings[1:], shown))


UPLOAD = "import"
_CHOICES = (*_SHEET_CHOICES, "import-sheet", "import-units", "import-values", "import-page")


def _receive(tab: Tab, files: Files) -> None:
    readable = []
    for name, data in files:
        try:
            # What only raises a question is kept, so that it can be asked.
            with suppress(AmbiguousError):
                read_any(data, name)
            readable.append((name, data))
        except BlottoError as error:
            notify_error(str(error), may_name=True)
    if readable:
        earlier = tab.activities.get(UPLOAD, Files) or []
        # A late student's file joins the others, but a sheet is the whole class.
        if all(name.lower().endswith(".in") for name, _ in readable) and earlier:
            again = {name for name, _ in readable}
            readable = [*(file for file in earlier if file[0] not in again), *readable]
            notify("Added to the earlier upload. To start again, press Forget the upload.")
        elif earlier:
            notify("This replaces the earlier upload.")
        tab.activities.keep(UPLOAD, "A class's entries, as uploaded", readable)
        for name in _CHOICES:
            tab.choose(name, None)


def sources_of_entries(tab: Tab) -> None:
    label = "A sheet (CSV, TSV, xlsx, xls), .in files or a zip"
    uploader(label, "class", lambda files: _receive(tab, files), many=True)
    key = key_for("cells", tab.view.hide_names)

    def read() -> None:
        _receive(tab, [("pasted", session_value(key).encode())])
        if tab.view.hide_names:
            retire_key("cells")

    with st.form("cells", border=False):
        st.text_area("Or paste cells", key=key, placeholder="team a,3,5,2\nteam b,4,4,2")
        st.form_submit_button("Read the cells", on_click=guarded_callback(read, may_name=True))


_EXAMPLE = (
    ("Timestamp", "Team", "Castle (4)", "Harbour (3)", "Bridge (2)", "Mill (1)", "Why?"),
    "".join(
        f"<tr><td>{'</td><td>'.join(row.split(','))}</td></tr>"
        for row in (
            "9:02,team a,4,2,2,2,Something everywhere",
            "9:02,team b,1,2,4,3,Nobody wants the small ones",
            "9:03,team c,5,5,0,0,Seven points are enough",
        )
    ),
)
_WAYS_TO_ANSWER = {"sheet": "; upload it alone to pick one", "values": "; enter the values below"}


def _entered_battlefields(tab: Tab) -> int | None:
    with suppress(BlottoError):
        return len(parse_values(tab.chosen("import-values", "")))
    return None


def _contents(tab: Tab, uploaded: Files, battlefields: int | None) -> list[Contents]:
    sheet: str | None = tab.chosen("import-sheet", None)

    def read() -> tuple[list[Contents], list[BlottoError]]:
        errors: list[BlottoError] = []
        return read_files(uploaded, errors, battlefields, sheet), errors

    files, errors = tab.cache.get("contents", (uploaded, battlefields, sheet), read)
    for error in errors:
        about = error.about if isinstance(error, AmbiguousError) else ""
        if about == "sheet" and len(uploaded) == 1:
            st.warning("More than one sheet could hold the entries. Which is it?")
        elif tab.view.hide_names:
            st.error("A file could not be read. To read why, switch off Hide names.")
        else:
            show_error(f"{error}{_WAYS_TO_ANSWER.get(about, '')}")
    if len(uploaded) == 1:
        ((name, data),) = uploaded
        if len(sheets := tab.cache.get("sheets", uploaded, lambda: sheet_names(data, name))) > 1:
            _pick_sheet(tab, sheets, files[0].sheet if files else sheet)
    return files


def _values_input(tab: Tab, result: ImportResult) -> str:
    size = result.entries[0].strategy.battlefields if result.entries else 0
    fitting = [game.values for game in (tab.tournament.game, tab.game) if game.battlefields == size]
    offered = " ".join(map(str, result.values or [*fitting, range(1, size + 1)][0]))
    values = tab.chosen("import-values", offered)
    if result.values:
        origin = f" The sheet seems to give {offered}."
    else:
        origin = (
            " These are a guess; change them if they are wrong."
            if size and not tab.chosen("import-values", "")
            else ""
        )
    label = f"Battlefield values, in the columns' order.{origin}"
    st.text_input(label, values, **controlled_by_view("import-values", values))
    return offered


def _game_controls(tab: Tab, result: ImportResult, ready: bool, done: Callable[[], None]) -> None:
    def start(offered: str) -> None:
        roster = result.roster(parse_values(tab.chosen("import-values", offered)))
        tab.edit(lambda document: document.with_tournament(roster, map(str, result.set_aside)))
        if result.set_aside:
            notify(f"{counted(len(result.set_aside), 'row')} set aside. Open Import to see why.")
        done()

    units: int | None = tab.chosen("import-units", None)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.number_input(
            "Units",
            0,
            limits.UNITS.most,
            units,
            placeholder="most common",
            width=170,
            **controlled_by_view("import-units", units),
        )
        on_click = guarded_callback(partial(start, offered := _values_input(tab, result)))
        st.button("Start the tournament", type="primary", on_click=on_click, disabled=not ready)
    with suppress(BlottoError):  # Starting will say what is wrong with the values.
        if doubt := result.possible_heading(parse_values(tab.chosen("import-values", offered))):
            doubt = "The first row plays, but may be a heading" if tab.view.hide_names else doubt
            st.warning(
                escape_markdown(f"{doubt}. If it is a heading, add it to Rows to leave out.")
            )


def _headings(tab: Tab, files: list[Contents], layout: Layout | None) -> list[str]:
    if not (layout and (table := files[0].table)):
        return ["name", "allocation"]
    labels = _column_labels(table, tab.view.hide_names)
    names = ", ".join(labels[column] for column in name_columns(table, layout.name_column))
    return [names or "name", *(labels[column] for column in layout.columns)]


def _review(tab: Tab, uploaded: Files, done: Callable[[], None]) -> None:
    battlefields, units = _entered_battlefields(tab), tab.chosen("import-units", None)
    files = _contents(tab, uploaded, battlefields)
    table = files[0].table if len(files) == 1 else None
    layout = _choose_layout(tab, table, battlefields) if table else None
    if layout and not layout.columns:
        st.info("Choose the columns that hold the unit counts.")
        return
    # A doubtful layout is shown all the same, as seeing it is the best way to judge it.
    asked = (
        files,
        battlefields,
        units,
        layout and replace(layout, doubt=None),
        Keep.LATEST,
        _own_choices(tab),
    )
    result = ImportResult((), ())
    try:
        result = tab.cache.get("result", asked, lambda: import_entries(*asked))
    except AmbiguousError as error:
        st.warning(escape_markdown(f"Enter the {error.about} below, because {error}."))
    except BlottoError as error:
        show_error(error)
    _game_controls(tab, result, bool(result.entries) and not (layout and layout.doubt), done)
    if result.names and not tab.view.hide_names:
        st.caption(escape_markdown(f"The battlefields will be called {', '.join(result.names)}."))
    if result.verdicts:
        _show_rows(tab, result, _headings(tab, files, layout), len(files) == 1)


def importer(tab: Tab, done: Callable[[], None]) -> None:
    sources, review = st.columns([1, 4], gap="medium")
    with sources:
        sources_of_entries(tab)
        if uploaded := tab.activities.get(UPLOAD, Files):
            st.button(
                "Forget the upload", on_click=guarded_callback(tab.activities.end), args=(UPLOAD,)
            )
    with review:
        if uploaded:
            _review(tab, uploaded, done)
            return
        st.info(
            "Upload or paste a sheet with one row for each entry. "
            "You can leave titles, comments and other columns in it."
        )
        if not tab.document.tournament:
            title("For example")
            st.html(table_markup(*_EXAMPLE))
        if (aside := tab.document.set_aside) and not tab.view.hide_names:
            title("Rows that do not play in this tournament")
            st.dataframe(pd.DataFrame({"row": aside}), hide_index=True)
