"""Intents, which are what widgets send, and the messages that they leave for the page."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import ParamSpec

import streamlit as st

from blotto_core.errors import BlottoError, counted
from blotto_ui.widgets.display import escape_markdown
from blotto_ui.widgets.session import Notice, current_session

P = ParamSpec("P")

_MOST_ERRORS_SHOWN = 8


def notify(message: str, may_name: bool = False) -> None:
    """Leave a message for the top of the page. `may_name` withholds it under Hide names."""
    current_session().notices.append(Notice(message, may_name=may_name))


def notify_error(message: str, may_name: bool = False) -> None:
    current_session().notices.append(Notice(message, is_error=True, may_name=may_name))


def offer(label: str, action: Callable[[], object], may_name: bool = False) -> None:
    """A button under the messages, for the way out of an error."""
    label = escape_markdown(label) if may_name else label
    current_session().notices.append(Notice("", may_name=may_name, offer=(label, action)))


def guarded_callback(callback: Callable[P, object], may_name: bool = False) -> Callable[P, None]:
    """A callback whose refusal becomes a message. Messages already seen make way for its own."""

    @wraps(callback)
    def call(*args: P.args, **kwargs: P.kwargs) -> None:
        session = current_session()
        session.notices = [each for each in session.notices if each.shown_on is None]
        try:
            callback(*args, **kwargs)
        except BlottoError as error:
            notify_error(str(error), may_name)

    return call


def show_error(error: BlottoError | str) -> None:
    st.error(escape_markdown(str(error)))


@contextmanager
def showing_refusal() -> Iterator[None]:
    """A refusal ends this part of the page with its sentence, and the rest is still drawn."""
    try:
        yield
    except BlottoError as error:
        show_error(error)


def show_notices(page: str) -> None:
    """They stay until the visitor does something else, or leaves the page."""
    session = current_session()
    session.notices = [each for each in session.notices if each.shown_on in (None, page)]
    for notice in session.notices:
        notice.shown_on = page
    shown = [
        each for each in session.notices if not (each.may_name and session.tab.view.hide_names)
    ]
    if withheld := sum(each.is_error for each in session.notices if each not in shown):
        st.error(f"{counted(withheld, 'problem')}. To read why, switch off Hide names.")
    errors = [each.text for each in shown if each.is_error]
    for error in errors[:_MOST_ERRORS_SHOWN]:
        show_error(error)
    if rest := errors[_MOST_ERRORS_SHOWN:]:
        st.expander(f"{len(rest):,} more").text("\n".join(rest))
    if messages := [each.text for each in shown if each.text and not each.is_error]:
        st.success(escape_markdown(" ".join(messages)))
    if offers := [each.offer for each in shown if each.offer]:
        row = st.container(horizontal=True)
        for label, action in offers:
            row.button(label, on_click=guarded_callback(action, may_name=True), type="primary")
