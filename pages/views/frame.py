"""What is around every page: opening a link, Undo, Hide names, Present and the store's state."""

import streamlit as st

from blotto_core.workspace import saved_file
from blotto_core.workspace.document import Document, Workspace
from blotto_ui.state import opening
from blotto_ui.state.tab import Tab
from blotto_ui.widgets.controls import controlled
from blotto_ui.widgets.display import escape_markdown
from blotto_ui.widgets.notices import guarded_callback, notify
from blotto_ui.widgets.session import Session, current_session


def _open(tab: Tab, workspace: Workspace, what: str) -> None:
    revision = tab.revision
    tab.open(workspace)
    if revision and revision != tab.revision:
        notify(f"Opened {what}. Undo brings back what was here.")


def open_what_was_asked(session: Session) -> str | None:
    """The run given to `blotto-lab open`, once for each visitor, and then any link.

    Returns the page that shows it, for a visitor who has just arrived.
    """
    tab, is_asked = session.tab, session.is_new and opening.run is not None
    if (run := opening.run) and session.is_new and tab.visitor.first_meets(opening.LAUNCH):
        guarded_callback(_open)(
            tab, Workspace(Document(run), 1), "the run that the server was started with"
        )
    if (token := st.query_params.get(saved_file.PARAMETER)) is not None:
        guarded_callback(
            lambda: _open(tab, saved_file.parse_link(token), "your own copy of the link's work")
        )()
        del st.query_params[saved_file.PARAMETER]
        is_asked = True
    session.is_new = False
    if not is_asked:
        return None
    return "lessons.py" if tab.document.lesson else "step_through.py"


def header_controls(tab: Tab) -> None:
    notices = current_session().notices

    def hide_names(is_on: bool) -> None:
        tab.set_view(hide_names=is_on)
        # Messages that were withheld are what the names may have been shown for.
        current_session().notices = notices

    with st.container(key="header", horizontal=True, vertical_alignment="center", wrap=False):
        st.button(
            "Undo",
            icon=":material/undo:",
            key=f"undo-{tab.revision}",
            type="tertiary",
            on_click=guarded_callback(tab.undo),
            args=(tab.revision,),
            disabled=not tab.can_undo,
        )
        hidden, presenting = tab.view.hide_names, tab.view.presenting
        st.toggle("Hide names", hidden, **controlled("hide-names", hidden, hide_names))
        st.toggle(
            "Present",
            presenting,
            **controlled("presenting", presenting, lambda is_on: tab.set_view(presenting=is_on)),
        )


def store_notice(tab: Tab) -> None:
    if problem := tab.visitor.store.problem:
        st.warning(
            escape_markdown(
                f"Your work is kept only until the server stops, so save it as a file. The server "
                f"cannot use its data file ({problem}), and has left that file unchanged."
            )
        )
