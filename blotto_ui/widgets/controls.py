"""Widgets that show a tab's state and send an intent. None holds the only copy of anything.

A widget keeps its key for as long as it agrees with the state. When the state changes by another
way, such as Undo, a refusal or a restart, the widget gets a new key, so that a value which the
browser still holds can neither be shown nor sent.
"""

import secrets
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import streamlit as st

from blotto_core.errors import BlottoError
from blotto_ui.state.tab import DRAFT
from blotto_ui.streamlit_compat import session_value
from blotto_ui.widgets.display import escape_markdown
from blotto_ui.widgets.notices import guarded_callback
from blotto_ui.widgets.session import current_session, current_tab

T = TypeVar("T")

_LONGEST_DRAFT = 100_000


def key_for(name: str, shown: object = None) -> str:
    """A widget's key, which changes whenever what it should show does."""
    widgets = current_session().widgets
    if name not in widgets or widgets[name][1] != shown:
        widgets[name] = f"{name}-{secrets.token_hex(4)}", shown
    return widgets[name][0]


def retire_key(name: str) -> None:
    """The only way to empty some widgets, uploaders above all."""
    current_session().widgets.pop(name, None)


def controlled(
    name: str, value: T, change: Callable[[T], object], options: object = None
) -> dict[str, Any]:
    """The keywords for a widget that shows `value`, and sends any other to `change`."""
    session, key = current_session(), key_for(name, (value, options))

    def send() -> None:
        nonlocal value
        # A browser repeats a replaced widget's value until it has drawn the next page, and
        # Streamlit, having forgotten the widget, takes that for a change.
        if (new := session_value(key)) != value:
            session.widgets[name], value = (key, (new, options)), new
            guarded_callback(change)(new)

    return {"key": key, "on_change": send}


def controlled_by_view(name: str, value: T, options: object = None) -> dict[str, Any]:
    """The keywords for a widget whose value is one of the tab's choices."""
    tab = current_tab()
    return controlled(name, value, lambda new: tab.choose(name, new), options)


def chosen_among(name: str, options: Sequence[T], default: T | None = None) -> T:
    """The tab's choice while it is on offer. It is remembered even while it is not."""
    fallback = options[0] if default is None else default
    choice = current_tab().chosen(name, fallback)
    return choice if choice in options else fallback


def choice(label: str, labels: Mapping[str, str], name: str, default: str | None = None) -> str:
    """A row of buttons of which one is always down. `labels` is by id, and the id is stored."""
    options = list(labels)
    chosen = chosen_among(name, options, default)
    st.segmented_control(
        label,
        options,
        format_func=labels.__getitem__,
        default=chosen,
        required=True,
        wrap=True,
        label_visibility="collapsed",
        **controlled_by_view(name, chosen, tuple(options)),
    )
    return chosen


def select(
    label: str, labels: Mapping[T, str], name: str, default: T | None = None, **look: Any
) -> T:
    """The keys of `labels` are numbers or text that say what was chosen, not where it stood."""
    options = list(labels)
    chosen = chosen_among(name, options, default)
    binding = controlled_by_view(name, chosen, dict(labels))
    st.selectbox(label, options, options.index(chosen), labels.__getitem__, **look, **binding)
    return chosen


def whole_number(label: str, name: str, default: int, **settings: Any) -> int:
    """A number box whose value is the tab's choice `name`."""
    value = current_tab().chosen(name, default)
    st.number_input(label, value=value, **settings, **controlled_by_view(name, value))
    return value


def switch(label: str, name: str) -> bool:
    """A toggle whose value is the tab's choice `name`."""
    is_on = current_tab().chosen(name, False)
    st.toggle(label, is_on, **controlled_by_view(name, is_on))
    return is_on


def document_text(
    label: str, name: str, in_force: str, apply: Callable[[str], object], **look: Any
) -> None:
    """A box for part of the document. Refused text stays in it, with the reason under it."""
    tab = current_tab()
    over, typed, reason = tab.chosen(DRAFT + name, (None, "", ""))
    is_refused = over == in_force

    def send(text: str) -> None:
        try:
            apply(text)
            tab.choose(DRAFT + name, None)
        except BlottoError as error:
            tab.choose(DRAFT + name, (in_force, text[:_LONGEST_DRAFT], str(error)))

    shown = typed if is_refused else in_force
    with st.container(gap="xxsmall"):
        st.text_input(label, shown, **look, **controlled(name, shown, send))
        if is_refused:
            still = in_force[:80] + ("..." if in_force[80:] else "")
            st.error(escape_markdown(f"Not applied: {reason}. We still use: {still or 'none'}"))


def kept_text(name: str, default: str = "") -> str:
    """Text that a visitor typed or pasted, which is theirs on every page and tab."""
    text = current_tab().activities.get(f"text {name}", str)
    return default if text is None else text


def keep_text(name: str, title: str, text: str) -> None:
    """Store text for `kept_text`. `title` lists it among the visitor's activities."""
    current_tab().activities.keep(f"text {name}", title, text)


def text_box(
    widget: Callable[..., object], label: str, name: str, title: str, default: str = "", **look: Any
) -> str:
    """`widget` is st.text_input or st.text_area. `title` lists the text among the activities."""
    text = kept_text(name, default)
    widget(label, text, **look, **controlled(name, text, lambda new: keep_text(name, title, new)))
    return text


def page_of(count: int, size: int, name: str) -> slice:
    """The items to show, with a pager if they fill more than one page."""
    pages = -(-count // size)
    page = max(1, min(current_tab().chosen(name, 1), pages))
    if pages > 1:
        st.pagination(pages, default=page, width="stretch", **controlled_by_view(name, page, pages))
    return slice((page - 1) * size, page * size)
