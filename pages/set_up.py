import streamlit as st

from blotto_core.errors import counted
from blotto_core.rules import PUBLISHED
from blotto_ui.samples import samples
from blotto_ui.state.uploads import load_run
from blotto_ui.widgets.controls import controlled
from blotto_ui.widgets.display import headline
from blotto_ui.widgets.notices import notify
from blotto_ui.widgets.session import current_tab
from blotto_ui.widgets.stepping import operation_remarks
from blotto_ui.widgets.strategies import present_strategies
from blotto_ui.widgets.uploads import command_input, new_game, strategy_uploader
from pages.views.set_up.archetypes import archetype_adder
from pages.views.set_up.battlefields import battlefield_controls
from pages.views.set_up.rules import rules_editor
from pages.views.set_up.strategies import open_editor, spare_files, strategy_cards

tab = current_tab()
game, size = tab.game, len(tab.run.entries)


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
    archetype_adder(tab)
    rules_editor(tab)
    new_game(tab)

inputs, population = st.columns([1, 3])
with inputs:
    battlefield_controls(tab)
    run = tab.run.under(PUBLISHED)
    loaded = next((folder for folder, each in samples().items() if each.run == run), None)
    st.selectbox(
        "Sample",
        list(samples()),
        list(samples()).index(loaded) if loaded else None,
        format_func=lambda folder: samples()[folder].title,
        placeholder="Pick a sample",
        **controlled("sample", loaded, load_sample),
    )
    strategy_uploader(tab)
    command_input(tab)
with population:
    if size:
        operation_remarks(tab)
        strategy_cards(tab)
        present_strategies(game, tab.history.steps[0].labels, tab.run.strategies)
    else:
        st.info(
            f"No strategies yet. Upload your files, or type one that spends "
            f"{counted(game.units, 'unit')}. If your files spend another "
            "number, the game changes to fit them."
        )
    spare_files(tab)
