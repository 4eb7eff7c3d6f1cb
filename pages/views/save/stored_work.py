"""What the store holds for this visitor, and ending or erasing it."""

import streamlit as st

from blotto_core.errors import counted
from blotto_ui.figures.style import clipped
from blotto_ui.state.tab import Tab
from blotto_ui.state.visitor import MOST_DAYS
from blotto_ui.tasks.task import TaskStatus
from blotto_ui.widgets.controls import key_for, page_of, retire_key
from blotto_ui.widgets.notices import guarded_callback, notify

_ACTIVITIES_A_PAGE = 6


def _erase(tab: Tab) -> None:
    tab.erase()
    retire_key("erase")
    notify("All your work on this server is erased. You now see the first sample again.")


def _where_it_is_kept(tab: Tab) -> str:
    store = tab.visitor.store
    if store.path is None:
        return "This browser sent no cookie, so a refresh will lose your work. Save it as a file."
    if store.problem:
        return "Your work is kept if you refresh the page, but it is lost if the server restarts."
    return (
        "Your work is kept if you refresh, close the browser or restart the server. Only this "
        f"browser can open it, for up to {MOST_DAYS} days after your last visit."
    )


def stored_work(tab: Tab) -> None:
    st.caption(_where_it_is_kept(tab))
    undoable = max(len(tab.visitor.revisions()) - 1, 0)
    with st.container(border=True):
        st.text(f"The workspace, with {counted(undoable, 'change')} to undo")
    listed = tab.activities.listed()
    for name, about, status in listed[page_of(len(listed), _ACTIVITIES_A_PAGE, "activities")]:
        with st.container(
            horizontal=True, vertical_alignment="center", wrap=False, key=f"kept-{name}"
        ):
            state = (
                "" if status == TaskStatus.DONE else f" ({status.replace('deferred', 'waiting')})"
            )
            st.text(clipped(about, 110) + state, width="stretch")
            st.button(
                "End",
                key=f"end-{name}",
                on_click=guarded_callback(tab.activities.end),
                args=(name,),
            )
    with st.popover("Erase my work", icon=":material/delete:", key=key_for("erase")):
        st.text(
            "This erases your workspace, your rooms and everything listed above. "
            "Undo cannot bring them back."
        )
        st.button("Erase it all", on_click=guarded_callback(_erase), args=(tab,), type="primary")
