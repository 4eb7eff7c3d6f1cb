import streamlit as st

from blotto_core.errors import counted
from blotto_core.formats.text import parse_values
from blotto_ui.samples import samples
from blotto_ui.widgets.controls import bound, document_text
from blotto_ui.widgets.display import headline
from blotto_ui.widgets.notices import notify
from blotto_ui.widgets.run_sources import command_input, load_run, new_game, strategy_uploader
from blotto_ui.widgets.session import current_tab
from blotto_ui.widgets.stepping import operation_remarks
from pages._strategy_cards import spare_files, strategy_cards
from pages._strategy_editor import open_editor

tab = current_tab()
game, size = tab.game, len(tab.run.entries)


def set_values(text: str) -> None:
    tab.edit(lambda document: document.with_values(parse_values(text)))


def load_sample(folder: str | None) -> None:
    if folder:
        load_run(tab, samples()[folder].run)
        notify(samples()[folder].about)


with st.container(horizontal=True, vertical_alignment="center"):
    battlefields = counted(game.battlefields, "battlefield")
    spending = (
        f"{counted(size, 'strategy spends', 'strategies spend')} {counted(game.units, 'unit')}"
    )
    headline(
        "Set up" if tab.document.own_entries or not size else "A sample",
        f"{spending} on {battlefields}." if size else f"A new game on {battlefields}.",
    )
    if st.button("Type a strategy", icon=":material/add:"):
        open_editor(tab, None)
    new_game(tab)

inputs, population = st.columns([1, 3])
with inputs:
    document_text("Battlefield values", "values", " ".join(map(str, game.values)), set_values)
    loaded = next((folder for folder, each in samples().items() if each.run == tab.run), None)
    st.selectbox(
        "Sample",
        list(samples()),
        list(samples()).index(loaded) if loaded else None,
        format_func=lambda folder: samples()[folder].title,
        placeholder="Pick a sample",
        **bound("sample", loaded, load_sample),
    )
    strategy_uploader(tab)
    command_input(tab)
with population:
    if size:
        operation_remarks(tab)
        strategy_cards(tab)
    else:
        st.info(
            f"No strategies yet. Upload your files, or type one that spends "
            f"{counted(game.units, 'unit')}. Files bring their own number of units."
        )
    spare_files(tab)
