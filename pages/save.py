import streamlit as st

from blotto_core.errors import BlottoError, counted
from blotto_core.workspace.saved_file import format_workspace, parse_workspace
from blotto_ui.widgets.display import download, escape_markdown, headline, title
from blotto_ui.widgets.links import show_link
from blotto_ui.widgets.notices import notify
from blotto_ui.widgets.session import current_tab
from blotto_ui.widgets.stepping import step_chooser
from blotto_ui.widgets.strategies import present_strategies
from blotto_ui.widgets.uploads import Files, uploader
from pages.views.save.exports import export_buttons, population_text
from pages.views.save.stored_work import stored_work

tab = current_tab()
workspace, document = tab.workspace, tab.document


def open_file(files: Files) -> None:
    name, data = files[0]
    tab.open(parse_workspace(data, name))
    lesson = " Its slides are under Teach, Lessons." if tab.document.lesson else ""
    notify(f"Opened the workspace.{lesson} Undo brings back what was here.")


contents = [
    counted(len(document.run.entries), "strategy", "strategies"),
    counted(tab.last_step, "operation"),
    *([f"a class of {len(document.tournament.entries):,}"] if document.tournament else []),
]
with st.container(horizontal=True, vertical_alignment="center"):
    headline("Save and export", f"This workspace holds {', '.join(contents)} and your settings.")
    step_chooser(tab)

text, actions = st.columns(2, gap="large")
with actions:
    title("Save or share it all")
    with st.container(horizontal=True, gap="xsmall"):
        saving = st.container(width="content")
        with st.popover("Open a saved one"):
            uploader("A saved workspace or lesson", "workspace", open_file)
        with st.popover("Kept on this server"), st.container(width=560):
            stored_work(tab)
    try:
        data = format_workspace(workspace)
        with saving:
            download("Save the workspace", lambda: data, "blotto-workspace.json", type="primary")
        show_link(workspace)
    except BlottoError as error:
        st.info(escape_markdown(str(error)))
if tab.members:
    with actions:
        export_buttons(tab)
    with text:
        population_text(tab)
    present_strategies(tab.game, tab.step.labels, tab.step.strategies)
