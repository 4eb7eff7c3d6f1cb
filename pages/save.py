from urllib.parse import urljoin, urlsplit

import streamlit as st

from blotto_core.errors import BlottoError, counted
from blotto_core.formats.link import format_link
from blotto_core.formats.workspace import format_workspace, parse_workspace
from blotto_ui.widgets.display import command_line, download, headline, literal, title
from blotto_ui.widgets.notices import notify
from blotto_ui.widgets.session import current_tab
from blotto_ui.widgets.uploads import Files, uploader
from pages._stored_work import stored_work

tab = current_tab()
workspace, document = tab.workspace, tab.document


def open_file(files: Files) -> None:
    name, data = files[0]
    tab.open(parse_workspace(data, name))
    lesson = " Its slides are under Lessons." if tab.document.lesson else ""
    notify(f"Opened the workspace.{lesson} Undo brings back what was here.")


contents = [
    counted(len(document.run.entries), "strategy", "strategies"),
    counted(tab.last_step, "operation"),
    *([f"a class of {len(document.tournament.entries):,}"] if document.tournament else []),
]
headline("Save and share", f"This workspace holds {', '.join(contents)} and your settings.")

actions, stored = st.columns(2, gap="large")
with actions:
    title("As a file")
    try:
        data = format_workspace(workspace)
        download("Save the workspace", lambda: data, "blotto-workspace.json", type="primary")
        title("As a link")
        command_line(format_link(urljoin(st.context.url or "/", "."), workspace))
        st.caption(
            "The link carries the workspace, names and all. Each reader gets their own copy."
        )
        if urlsplit(st.context.url or "").hostname in ("127.0.0.1", "localhost", "::1"):
            st.caption("With this address it opens only where Blotto Lab runs on the same port.")
    except BlottoError as error:
        st.info(literal(str(error)))
    title("Open a saved workspace")
    uploader("Open a saved workspace", "workspace", open_file, hidden=True)
with stored:
    stored_work(tab)
