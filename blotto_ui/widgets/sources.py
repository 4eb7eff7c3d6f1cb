"""The ways to set up a run: values, a sample, files, a pasted command or a new game."""

import streamlit as st

from blotto_core import limits
from blotto_core.formats.command import parse_typed_command
from blotto_core.formats.text import parse_values
from blotto_core.game import Game, share_out
from blotto_core.genetic.run import Run
from blotto_core.roster import Entry
from blotto_ui.samples import load_pasted, samples
from blotto_ui.uploads import take_files
from blotto_ui.widgets.notices import complain, reporting, tell
from blotto_ui.widgets.uploaders import fresh_key, spend_key
from blotto_ui.workspace import Workspace


def values_input(workspace: Workspace) -> None:
    key = f"values-{workspace.revision}"
    st.text_input(
        "Battlefield values",
        " ".join(map(str, workspace.game.values)),
        key=key,
        on_change=reporting(lambda: workspace.set_values(parse_values(st.session_state[key]))),
    )


def sample_picker(workspace: Workspace) -> None:
    key = f"sample-{workspace.revision}"
    loaded = [n for n, each in enumerate(samples().values()) if each.run == workspace.run]

    def load() -> None:
        if folder := st.session_state[key]:
            workspace.load(samples()[folder].run)
            tell(samples()[folder].about)

    st.selectbox(
        "Sample",
        list(samples()),
        loaded[0] if loaded else None,
        format_func=lambda folder: samples()[folder].title,
        placeholder="Pick a sample",
        key=key,
        on_change=load,
    )


def file_uploader(workspace: Workspace) -> None:
    key, mode_key = fresh_key("files"), f"replace-{workspace.revision}"

    @reporting
    def take() -> None:
        files = [(file.name, file.getvalue()) for file in st.session_state[key]]
        spend_key("files")
        receipt = take_files(workspace, files, st.session_state[mode_key])
        for message in receipt.messages:
            tell(message)
        for error in receipt.errors:
            complain(error)

    st.file_uploader(
        "Files: .in, zip, sheet or output", accept_multiple_files=True, key=key, on_change=take
    )
    st.checkbox("Uploads replace the population", workspace.holds_a_sample, key=mode_key)


def command_input(workspace: Workspace) -> None:
    @reporting
    def load() -> None:
        run, origin = load_pasted(parse_typed_command(st.session_state.command), workspace.uploads)
        workspace.load(run, len(run.operations))
        tell(origin)

    with st.form("command-form", border=False):
        st.text_input(
            "Paste a command", placeholder="./BlottoGA 4 3 2 1 a.in b.in -o", key="command"
        )
        st.form_submit_button("Load command", on_click=load)


def new_game(workspace: Workspace) -> None:
    @reporting
    def start() -> None:
        game = Game(parse_values(st.session_state.new_values), st.session_state.new_units)
        even = share_out(game.units, [1] * game.battlefields)
        workspace.load(Run(game, (Entry("even spread", ((even, 1.0),)),)))

    with st.popover("New game"), st.form("new-game", border=False):
        st.text_input("Values", "1 2 3 4", key="new_values")
        st.number_input("Units", 1, limits.UNITS.most, 10, key="new_units")
        st.form_submit_button("Start", on_click=start, type="primary")
