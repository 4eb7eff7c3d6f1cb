"""The questions of an import that concern a sheet: which one, and which of its columns."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from blotto_core.formats.cells import column_letters
from blotto_core.importing.headings import is_surely_header
from blotto_core.importing.layout import Layout, find_layout
from blotto_core.importing.table import Table
from blotto_ui.state.tab import Tab
from blotto_ui.widgets.controls import bound, bound_to_view, select
from blotto_ui.widgets.display import literal
from blotto_ui.widgets.notices import intent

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
        **bound("import-sheet", position, pick, labels),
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
            st.warning(literal(f"Which columns hold the units? Here {found.doubt}."))
            if columns:
                confirm = intent(lambda: tab.choose("import-columns", columns))
                st.button("These are right", on_click=confirm)
    wide, narrow = st.columns([4, 1])
    wide.multiselect(
        "Battlefield columns, in order",
        list(labels),
        columns,
        labels.__getitem__,
        select_all=False,
        wrap=True,
        **bound_to_view("import-columns", columns, labels),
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
