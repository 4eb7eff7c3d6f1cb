import streamlit as st

from blotto_core.errors import counted
from blotto_ui import session
from blotto_ui.widgets import sources
from blotto_ui.widgets.display import headline
from blotto_ui.widgets.operations import operation_remarks, undo_button
from pages._strategy_cards import edit_dialog, strategy_cards

workspace = session.current()
game, size = workspace.game, len(workspace.run.entries)

with st.container(horizontal=True, vertical_alignment="center"):
    headline(
        "Set up",
        f"{counted(size, 'strategy spends', 'strategies spend')} {counted(game.units, 'unit')} "
        f"on {counted(game.battlefields, 'battlefield')}.",
    )
    if st.button("Type a strategy", icon=":material/add:"):
        edit_dialog(workspace, size)
    sources.new_game(workspace)
    undo_button(workspace)
operation_remarks(workspace)

inputs, population = st.columns([1, 3])
with inputs:
    sources.values_input(workspace)
    sources.sample_picker(workspace)
    sources.file_uploader(workspace)
    sources.command_input(workspace)
with population:
    strategy_cards(workspace)
