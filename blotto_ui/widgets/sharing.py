"""A workspace as a link or a file for other people, with what it leaves out said beside it."""

from urllib.parse import urljoin, urlsplit

import streamlit as st

from blotto_core.errors import BlottoError, counted, listed
from blotto_core.workspace.document import Workspace
from blotto_core.workspace.saved_file import format_link
from blotto_ui.state.tab import Tab
from blotto_ui.widgets.display import escape_markdown


def for_others(tab: Tab, workspace: Workspace) -> Workspace:
    """What may be handed out. Under Hide names it holds no student's name."""
    return workspace.anonymous() if tab.view.hide_names else workspace


def _left_behind(whole: Workspace, shared: Workspace) -> list[str]:
    document = whole.document
    before, after = (
        len(w.document.lesson.slides) if w.document.lesson else 0 for w in (whole, shared)
    )
    parts = {
        f"your {counted(len(document.own_lessons), 'lesson')}": document.own_lessons,
        f"the {counted(len(document.spare), 'strategy', 'strategies')} kept aside": document.spare,
        f"the {counted(before - after, 'slide')} with students' names": before - after,
    }
    return [part for part, is_there in parts.items() if is_there]


def show_link(tab: Tab, workspace: Workspace) -> None:
    """The link and what it holds, or why there can be none."""
    shared = for_others(tab, workspace)
    try:
        link = format_link(urljoin(st.context.url or "/", "."), shared)
    except BlottoError as error:
        st.info(escape_markdown(str(error)))
        return
    names = (
        "It holds no student's name."
        if shared.document == workspace.document.anonymous()
        else "It holds the strategies' names. To leave those out, switch on Hide names."
    )
    about = ["Each reader gets their own copy.", names]
    if behind := _left_behind(workspace, shared):
        about.append(f"Not in the link: {listed(behind)}.")
    if urlsplit(st.context.url or "").hostname in ("127.0.0.1", "localhost", "::1"):
        about.append("This address works only on a computer that runs Blotto Lab on the same port.")
    st.code(link, language=None)
    st.caption(" ".join(about))
