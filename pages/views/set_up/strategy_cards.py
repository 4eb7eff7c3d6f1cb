"""The starting population as cards, and the files that it leaves out."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from blotto_core.errors import counted
from blotto_core.workspace.document import Document, Target
from blotto_ui.figures.tables import strategy_table
from blotto_ui.state.tab import Tab
from blotto_ui.widgets.controls import page_of
from blotto_ui.widgets.display import title
from blotto_ui.widgets.notices import intent
from pages.views.set_up.strategy_editor import open_editor

_CARDS_A_PAGE = 6
_MOST_BATTLEFIELDS_IN_HALF = 10


def _change_button(
    tab: Tab, label: str, place: object, change: Callable[[Document], Document], usable: bool = True
) -> None:
    # The revision is in the key because equal strategies can follow each other into one place.
    st.button(
        label,
        key=f"{label}-{place}-{tab.revision}",
        type="tertiary",
        on_click=intent(tab.edit),
        args=(change,),
        disabled=not usable,
    )


def _card(tab: Tab, position: int) -> None:
    entries = tab.document.run.entries
    target = Target(position, entries[position])
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        title(f"{position} · {tab.history.steps[0].members[position].name}")
        for label, place in (("Up", position - 1), ("Down", position + 1)):
            move = partial(Document.moving, target=target, position=place)
            _change_button(tab, label, position, move, 0 <= place < len(entries))
        if st.button("Edit", key=f"Edit-{position}", type="tertiary"):
            open_editor(tab, target)
        _change_button(tab, "Remove", position, lambda document: document.replacing(target))
    st.html(strategy_table(tab.game, target.entry.strategy))


def strategy_cards(tab: Tab) -> None:
    count = len(tab.run.entries)
    positions = range(count)[page_of(count, _CARDS_A_PAGE, "cards")]
    across = 2 if tab.game.battlefields <= _MOST_BATTLEFIELDS_IN_HALF else 1
    for start in range(0, len(positions), across):
        for column, position in zip(st.columns(across), positions[start:], strict=False):
            with column.container(border=True, gap="xxsmall"):
                _card(tab, position)


def _spare_file(tab: Tab, target: Target) -> None:
    entry, game = target.entry, tab.game
    name = f"file {target.position + 1}" if tab.view.hide_names else entry.file
    strategy, place = entry.strategy, f"spare-{target.position}"
    fits = (strategy.battlefields, strategy.units) == (game.battlefields, game.units)
    shape = f"{counted(strategy.units, 'unit')}, {counted(strategy.battlefields, 'battlefield')}"
    with st.container(horizontal=True, vertical_alignment="center", border=True, width="content"):
        st.text(name if fits else f"{name} ({shape})")
        _change_button(tab, "Put in", place, lambda document: document.adding([entry]), fits)
        _change_button(tab, "Forget", place, lambda document: document.without_spare(target))


def spare_files(tab: Tab) -> None:
    if spare := tab.document.spare:
        st.caption("Your files that are not in this run. A pasted command can still name them.")
        shown = range(len(spare))[page_of(len(spare), _CARDS_A_PAGE, "spare")]
        with st.container(horizontal=True):
            for position in shown:
                _spare_file(tab, Target(position, spare[position]))
