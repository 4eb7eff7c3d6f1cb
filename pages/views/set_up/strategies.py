"""The starting population as cards, the table in which one is typed, and the spare files."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import chain, count

import pandas as pd
import streamlit as st

from blotto_core.errors import BlottoError, counted, error_location
from blotto_core.formats.exports import file_names
from blotto_core.formats.strategy_file import RowReader
from blotto_core.formats.text import format_number, parse_weight, stem
from blotto_core.game import Game
from blotto_core.roster import Entry
from blotto_core.workspace.document import Document, EntryAtPosition
from blotto_ui.figures.tables import strategy_table
from blotto_ui.state.tab import Tab
from blotto_ui.state.uploads import put_in
from blotto_ui.widgets.controls import key_for, page_of, retire_key
from blotto_ui.widgets.display import title
from blotto_ui.widgets.notices import guarded_callback, notify, show_error


def _entry_from_table(name: str, table: pd.DataFrame, game: Game) -> Entry:
    if not name.strip():
        raise BlottoError("the name is empty; type a name for the strategy")
    reader = RowReader(game.battlefields, game.units)
    for number, row in enumerate(table.fillna("").itertuples(index=False), 1):
        weight, *counts = cells = [str(cell).strip() for cell in row]
        if any(cells):
            with error_location(f"row {number}"):
                if not all(cells):
                    raise BlottoError("a cell is empty; expected a number in each (0 is allowed)")
                reader.add(counts, parse_weight(weight))
    return replace(reader.entry(name.strip()), file=file_names([name.strip()])[0])


def _save(tab: Tab, target: EntryAtPosition | None, typed: Entry) -> None:
    if target is None:
        tab.edit(lambda document: document.authoring(typed))
    elif (typed.name, typed.rows) != (target.entry.name, target.entry.rows):
        old = target.entry
        file = old.file if typed.name == old.name else typed.file
        edited = replace(typed, final_newline=old.final_newline, file=file)
        tab.edit(lambda document: document.authoring(edited, target))


def open_editor(tab: Tab, target: EntryAtPosition | None) -> None:
    """Edit a strategy or, with no target, type a new one."""
    # New keys each time, or an abandoned edit would come back.
    retire_key("editor")
    _editor(tab, target, key_for("editor"))


@st.dialog("Strategy", width="large")
def _editor(tab: Tab, target: EntryAtPosition | None, key: str) -> None:
    game = tab.game
    taken = {each.name for each in (*tab.document.run.entries, *tab.document.spare)}
    free = next(
        name for name in chain(["mine"], map("mine {}".format, count(2))) if name not in taken
    )
    blank = Entry(free, (((game.units, *[0] * (game.battlefields - 1)), 1.0),))
    entry = target.entry if target else blank
    is_hidden = target and tab.view.hide_names
    name = entry.name if is_hidden else st.text_input("Name", entry.name, key=f"{key}-name")
    st.caption(f"Each row must spend {game.units:,} units. To add a row, click under the last one.")
    columns = ["weight", *(f"#{n} ({value})" for n, value in enumerate(game.values, 1))]
    headings = {
        c: f"{n} ({v})" for c, n, v in zip(columns[1:], game.labels, game.values, strict=True)
    }
    cells = [[format_number(weight), *map(str, counts)] for counts, weight in entry.rows]
    table = st.data_editor(
        pd.DataFrame(cells, columns=columns),
        num_rows="dynamic",
        key=key,
        hide_index=True,
        column_config=headings,
    )
    if st.button("Save", type="primary", on_click=guarded_callback(lambda: None)):
        try:
            _save(tab, target, _entry_from_table(name, table, game))
        except BlottoError as error:
            show_error(error)
        else:
            st.rerun()


_CARDS_A_PAGE, _ROWS_A_CARD = 6, 5
_MOST_BATTLEFIELDS_IN_HALF = 10


def _change_button(
    tab: Tab, label: str, place: object, change: Callable[[Document], Document], usable: bool = True
) -> None:
    # The revision is in the key because equal strategies can follow each other into one place.
    st.button(
        label,
        key=f"{label}-{place}-{tab.revision}",
        type="tertiary",
        on_click=guarded_callback(tab.edit),
        args=(change,),
        disabled=not usable,
    )


def _card(tab: Tab, position: int) -> None:
    entries = tab.document.run.entries
    target = EntryAtPosition(position, entries[position])
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        title(f"{position} · {tab.history.steps[0].members[position].name}")
        for label, place in (("Up", position - 1), ("Down", position + 1)):
            move = partial(Document.moving, target=target, position=place)
            _change_button(tab, label, position, move, 0 <= place < len(entries))
        if st.button("Edit", key=f"Edit-{position}", type="tertiary"):
            open_editor(tab, target)
        _change_button(tab, "Remove", position, lambda document: document.replacing(target))
    st.html(strategy_table(tab.game, target.entry.strategy, _ROWS_A_CARD))


def strategy_cards(tab: Tab) -> None:
    count = len(tab.run.entries)
    positions = range(count)[page_of(count, _CARDS_A_PAGE, "cards")]
    across = 2 if tab.game.battlefields <= _MOST_BATTLEFIELDS_IN_HALF else 1
    cards = st.container(key="cards")
    for start in range(0, len(positions), across):
        for column, position in zip(cards.columns(across), positions[start:], strict=False):
            with column.container(border=True, gap="xxsmall", key=f"card-{position}"):
                _card(tab, position)


def _put_in(tab: Tab, entry: Entry) -> None:
    if said := put_in(tab, entry):
        notify(said)


def _spare_file(tab: Tab, target: EntryAtPosition) -> None:
    entry, game = target.entry, tab.game
    is_named_for_file = stem(entry.file or "") == entry.name
    name = (
        entry.file
        if is_named_for_file
        else entry.name + (f", in {entry.file}" if entry.file else "")
    )
    name = f"strategy {target.position + 1}" if tab.view.hide_names else name
    name = f"{name}, from a link" if entry.is_from_link else name
    strategy, place = entry.strategy, f"spare-{target.position}"
    fits = (strategy.battlefields, strategy.units) == (game.battlefields, game.units)
    shape = f"{counted(strategy.units, 'unit')}, {counted(strategy.battlefields, 'battlefield')}"
    with st.container(horizontal=True, vertical_alignment="center", border=True, width="content"):
        st.text(name if fits else f"{name} ({shape})")
        st.button(
            "Put in",
            key=f"Put in-{place}-{tab.revision}",
            type="tertiary",
            on_click=guarded_callback(_put_in),
            args=(tab, entry),
        )
        _change_button(tab, "Forget", place, lambda document: document.without_spare(target))


def spare_files(tab: Tab) -> None:
    if spare := tab.document.spare:
        listed = set(spare)
        st.caption(
            "These strategies are kept aside, and are not in this run. "
            "To use one, press Put in, or name it in a pasted command."
        )
        shown = range(len(spare))[page_of(len(spare), _CARDS_A_PAGE, "spare")]
        with st.container(horizontal=True):
            for position in shown:
                _spare_file(tab, EntryAtPosition(position, spare[position]))
        if len(spare) > 1:
            _change_button(
                tab,
                "Forget them all",
                "",
                lambda document: replace(
                    document, spare=tuple(e for e in document.spare if e not in listed)
                ),
            )
