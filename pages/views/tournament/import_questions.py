"""What an import asks: which sheet, which columns, and which rows to leave out."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from blotto_core.errors import counted
from blotto_core.formats.cells import column_letters
from blotto_core.importing.entries import ImportResult
from blotto_core.importing.headings import is_surely_header
from blotto_core.importing.layout import Layout, find_layout
from blotto_core.importing.table import Table
from blotto_ui.figures.tables import ReadRow, read_table
from blotto_ui.state.tab import Tab
from blotto_ui.widgets.controls import controlled, controlled_by_view, page_of, select
from blotto_ui.widgets.display import escape_markdown, title
from blotto_ui.widgets.notices import guarded_callback

SHEET_CHOICES = ("import-columns", "import-names", "import-weights", "import-plays")
_NONE = -1


def pick_sheet(tab: Tab, names: Sequence[str], read: str | None) -> None:
    hidden = tab.view.hide_names
    labels = [f"sheet {number}" if hidden else name for number, name in enumerate(names, 1)]
    position = names.index(read) if read in names else None

    def pick(new: int | None) -> None:
        for name in SHEET_CHOICES:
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


def column_labels(table: Table, hidden: bool) -> dict[int, str]:
    """Letters with full headings. What only seems to be a header may be someone's entry."""
    if hidden and not (table.header and is_surely_header(table.header)):
        table = replace(table, header=None)
    return {
        c: f"{column_letters(c)}: {table.heading(c)}".removesuffix(": ") for c in range(table.width)
    }


def choose_layout(tab: Tab, table: Table, battlefields: int | None) -> Layout:
    """The layout as found and then corrected. It keeps its doubt until the user has answered."""
    labels = column_labels(table, tab.view.hide_names)
    chosen: list[int] | None = tab.chosen("import-columns", None)
    given = tuple(column for column in chosen or () if column in labels)
    found = tab.cache.get(
        "layout", (table, battlefields, given), lambda: find_layout(table, battlefields, given)
    )
    columns = list(found.columns if chosen is None else given)
    if found.doubt and chosen is None:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(escape_markdown(f"Which columns hold the units? Here {found.doubt}."))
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


def own_choices(tab: Tab) -> dict[int, bool]:
    """Whether a row plays, for those on which the user has had the last word."""
    pairs: list[tuple[int, bool]] = tab.chosen("import-plays", [])
    return dict(pairs)


def _rows(intake: ImportResult, one_file: bool, hidden: bool) -> list[ReadRow]:
    places = [
        each.place.rpartition(", ")[2] if one_file else each.place for each in intake.verdicts
    ]
    if hidden:
        places = [
            place if one_file and ", " in each.place else f"#{number}"
            for number, (place, each) in enumerate(zip(places, intake.verdicts, strict=True), 1)
        ]
    remarks = {}
    for repeat in intake.repeats:
        for position in repeat.positions:
            other = places[repeat.positions[position == repeat.positions[0]]]
            remarks[position] = f"same {repeat.shared} as {other}"
    rows, playing = [], 0
    for position, each in enumerate(intake.verdicts):
        name = each.name or (each.entry.name if each.entry else "")
        remark = each.reason or remarks.get(position, "")
        if not each.reason:
            playing += 1
        if hidden:
            name = "" if each.reason else f"entry {playing}"
            remark = "the reason quotes the file" if set(remark) & set("'\"") else remark
        strategy = each.entry.strategy if each.entry else None
        rows.append(ReadRow(places[position], name, strategy, remark, not each.reason, each.fits))
    return rows


def _leave_out(tab: Tab, rows: list[ReadRow]) -> None:
    labels = {n: f"{row.place} {row.name}".strip() for n, row in enumerate(rows) if row.fits}
    out = [position for position in labels if not rows[position].plays]

    def change(new: list[int]) -> None:
        changed = {position: position not in new for position in set(new) ^ set(out)}
        tab.choose("import-plays", list((own_choices(tab) | changed).items()))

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


def show_rows(tab: Tab, intake: ImportResult, headings: list[str], one_file: bool) -> None:
    """`headings` are those of the names and then of the battlefields."""
    hidden = tab.view.hide_names
    rows = _rows(intake, one_file, hidden)
    summary, chooser = st.columns([2, 3], vertical_alignment="bottom")
    with summary:
        aside = f"; {len(intake.set_aside):,} set aside" if intake.set_aside else ""
        title(f"{counted(len(intake.entries), 'entry', 'entries')} can play{aside}")
    with chooser:
        _leave_out(tab, rows)
    for note in () if hidden else intake.notes:
        st.caption(escape_markdown(note))
    if hidden and intake.notes:
        st.caption("Switch off Hide names for the notes, which can quote the files.")
    # A few rows to check the columns by, and then those that need a look.
    rows[_FIRST_ROWS:] = sorted(rows[_FIRST_ROWS:], key=lambda row: not row.remark)
    place = st.container()
    shown = rows[page_of(len(rows), _ROWS_A_PAGE, "import-page")]
    place.html(read_table(headings[0], headings[1:], shown))
