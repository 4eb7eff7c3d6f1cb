"""Messages from callbacks, which run before the page that shows them."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

import streamlit as st

from blotto_core.errors import BlottoError
from blotto_ui.widgets.display import literal

P = ParamSpec("P")

_MOST_ERRORS_SHOWN = 8


def tell(message: str) -> None:
    st.session_state.setdefault("messages", []).append(message)


def complain(message: str) -> None:
    st.session_state.setdefault("errors", []).append(message)


def reporting(callback: Callable[P, object]) -> Callable[P, None]:
    """Make a callback's refusal a message on the page."""

    @wraps(callback)
    def call(*args: P.args, **kwargs: P.kwargs) -> None:
        try:
            callback(*args, **kwargs)
        except BlottoError as error:
            complain(str(error))

    return call


def show_error(error: BlottoError | str) -> None:
    st.error(literal(str(error)))


def show_notices() -> None:
    errors = st.session_state.pop("errors", [])
    for error in errors[:_MOST_ERRORS_SHOWN]:
        show_error(error)
    if rest := errors[_MOST_ERRORS_SHOWN:]:
        st.expander(f"{len(rest):,} more").text("\n".join(rest))
    if messages := st.session_state.pop("messages", []):
        st.success(literal(" ".join(messages)))
