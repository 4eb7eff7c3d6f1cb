"""What is around every page: opening a link, Undo, Hide names, Present and the store's state."""

from dataclasses import replace

import streamlit as st

from blotto_core.workspace import saved_file
from blotto_core.workspace.document import Document
from blotto_ui.state import opening
from blotto_ui.state.tab import Tab
from blotto_ui.widgets.controls import controlled
from blotto_ui.widgets.display import escape_markdown
from blotto_ui.widgets.notices import guarded_callback, notify, notify_error
from blotto_ui.widgets.session import Session, current_session


def _open_as_launched(tab: Tab) -> None:
    run, course, revision = opening.run, opening.course, tab.revision

    def change(document: Document) -> Document:
        if run:
            return replace(document, course=run.game.course).with_uploaded_run(run, run.entries)
        return document.with_course(course or document.course)

    tab.edit(change, step=1 if run else None)
    if revision and revision != tab.revision:
        what = "run" if run else "course's rules"
        notify(
            f"Opened the {what} that the server was started with. Undo brings back what was here."
        )


def _open_link(tab: Tab, token: str) -> None:
    revision = tab.revision
    tab.open(saved_file.parse_link(token), is_link=True)
    if revision and revision != tab.revision:
        aside = " Your own strategies are kept aside, on Set up." if tab.document.spare else ""
        notify(f"Opened your own copy of the link's work.{aside} Undo brings back what was here.")


def open_what_was_asked(session: Session) -> str | None:
    """The run or course given to `blotto-lab`, once for each visitor, and then any link.

    Returns the page that shows it, for a visitor who has just arrived.
    """
    tab, is_asked = session.tab, session.is_new and opening.run is not None
    is_launched_with_more = opening.run or opening.course
    if is_launched_with_more and session.is_new and tab.visitor.first_meets(opening.LAUNCH):
        guarded_callback(_open_as_launched)(tab)
    if (token := st.query_params.get(saved_file.PARAMETER)) is not None:
        guarded_callback(_open_link)(tab, token)
        del st.query_params[saved_file.PARAMETER]
        is_asked = True
    session.is_new = False
    if not is_asked:
        return None
    return "lessons.py" if tab.document.lesson else "step_through.py"


def _has_names(tab: Tab, page: str) -> bool:
    """Whether the page shows people's names, is about to, or puts them in a link or a file."""
    document, roster = tab.document, tab.document.tournament
    if page == "Room" or any(each.may_name for each in current_session().notices):
        return True
    if page == "Tournament":
        is_generated = roster and roster.entries[0].is_sample
        return not is_generated or tab.chosen("tournament-view", "") == "import"
    if page in ("Save and export", "Lessons"):
        return document.anonymous() != document
    if page == "Equilibrium" and document.people:  # Dynamics can play the class.
        return True
    return page != "Start" and bool(document.own_entries or document.spare)


def header_controls(tab: Tab, page: str) -> None:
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
        if hidden or _has_names(tab, page):
            st.toggle("Hide names", hidden, **controlled("hide-names", hidden, hide_names))
        st.toggle(
            "Present",
            presenting,
            **controlled("presenting", presenting, lambda is_on: tab.set_view(presenting=is_on)),
        )


def store_notice(tab: Tab) -> None:
    """Say so if the work is not being saved, or if a part of it could not be read."""
    store = tab.visitor.store
    for title in tab.visitor.unreported_damage():
        notify_error(
            f"{title}: it was damaged in the server's data file, so we set it aside. "
            "The rest of your work is safe."
        )
    if store.problem:
        outlook = (
            "Saving will start again when the problem is gone."
            if store.is_retrying
            else "It has left that file unchanged."
        )
        st.warning(
            escape_markdown(
                f"Your work would be lost if the server stopped now, so save it as a file. The "
                f"server cannot use its data file ({store.problem}). {outlook}"
            )
        )
