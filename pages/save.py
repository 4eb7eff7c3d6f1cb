import streamlit as st

from blotto_core.errors import BlottoError, counted
from blotto_core.workspace.saved_file import format_workspace, parse_workspace
from blotto_ui.widgets.display import download, escape_markdown, headline, title
from blotto_ui.widgets.session import current_tab
from blotto_ui.widgets.sharing import show_link
from blotto_ui.widgets.strategies import present_strategies
from blotto_ui.widgets.uploads import uploader
from pages.views.save.exports import choose_step, export_buttons, population_text
from pages.views.save.stored_work import stored_work

tab = current_tab()
workspace, document = tab.workspace, tab.document

contents = [
    counted(len(document.run.entries), "strategy", "strategies"),
    counted(tab.last_step, "operation"),
    *([f"a class of {len(document.tournament.entries):,}"] if document.tournament else []),
]
headline("Save and export", f"This workspace holds {', '.join(contents)} and your settings.")

text, actions = st.columns(2, gap="large")
with actions:
    title("Save or share it all")
    saving = st.container(horizontal=True, gap="xsmall")
    if has_names := document.anonymous() != document:
        st.caption("A saved workspace is your backup, so it keeps names, even under Hide names.")
    others = st.container(horizontal=True, gap="xsmall")
    try:
        data = format_workspace(workspace)
        with saving:
            download("Save the workspace", lambda: data, "blotto-workspace.json", type="primary")
            if has_names:
                download(
                    "Save a copy without names",
                    lambda: format_workspace(workspace.anonymous()),
                    "blotto-workspace-no-names.json",
                )
        with others.popover("Share a link"), st.container(width=560):
            show_link(tab, workspace)
    except BlottoError as error:
        st.info(escape_markdown(str(error)))
    with others.popover("Open a saved one"):
        # Every uploader opens a workspace, so what gets this far is none, and is told why.
        uploader(
            "A saved workspace or lesson", "workspace", lambda f: parse_workspace(f[0][1], f[0][0])
        )
    with others.popover("Your work on this server"), st.container(width=560):
        stored_work(tab)
if tab.members:
    with text:
        population_text(tab, number := choose_step(tab))
    with actions:
        export_buttons(tab, number)
    step = tab.history.steps[number]
    present_strategies(tab.game, step.labels, step.strategies)
