from urllib.parse import urljoin, urlsplit

import streamlit as st

from blotto_core.errors import BlottoError, counted
from blotto_core.formats.link import format_link
from blotto_core.formats.workspace import format_saved, parse_saved
from blotto_ui import session
from blotto_ui.figures.timeline import fitness_lines
from blotto_ui.widgets.display import chart, command_line, download, headline, literal, title
from blotto_ui.widgets.notices import reporting, tell
from blotto_ui.widgets.operations import undo_button
from blotto_ui.widgets.uploaders import fresh_key, spend_key

workspace = session.current()
saved, key = workspace.saved, fresh_key("saved")


@reporting
def load() -> None:
    file = st.session_state[key]
    spend_key("saved")
    if file:
        workspace.open(parse_saved(file.getvalue(), file.name))
        lesson = " Its slides are under Lessons." * bool(workspace.saved.lesson)
        tell(f"Opened {file.name}.{lesson} Undo brings back what was here.")


contents = [
    counted(len(saved.run.entries), "strategy", "strategies"),
    counted(workspace.last_step, "operation"),
    *([f"a class of {len(saved.tournament.entries):,}"] if saved.tournament else []),
]
with st.container(horizontal=True, vertical_alignment="center"):
    headline("Save and share", f"This workspace holds {', '.join(contents)} and your settings.")
    undo_button(workspace)

actions, picture = st.columns(2, gap="large")
with actions:
    title("As a file")
    try:
        data = format_saved(saved)
        download("Save the workspace", lambda: data, "blotto-workspace.json", type="primary")
        title("As a link")
        command_line(format_link(urljoin(st.context.url or "/", "."), saved))
        st.caption(
            "The link carries the workspace, names and all. Each reader gets their own copy."
        )
        if urlsplit(st.context.url or "").hostname in ("127.0.0.1", "localhost", "::1"):
            st.caption("With this address it opens only where Blotto Lab runs on the same port.")
    except BlottoError as error:
        st.info(literal(str(error)))
    title("Open a saved workspace")
    st.file_uploader(
        "Open a saved workspace", key=key, on_change=load, label_visibility="collapsed"
    )
    st.caption("A refresh keeps your work. Stopping the server does not, so save what you want.")
with picture:
    title("The run that is saved")
    chart(fitness_lines(workspace.history, workspace.step_number), "saved-run", 440)
