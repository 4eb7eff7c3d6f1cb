"""Widgets that are emptied by changing their key, uploaders above all."""

import streamlit as st

from blotto_core.formats.text import decode
from blotto_ui.widgets.notices import reporting


def fresh_key(name: str) -> str:
    """A key that `spend_key` retires, which is the only way to empty some widgets."""
    return f"{name}-{st.session_state.get(f'{name}-spent', 0)}"


def spend_key(name: str) -> None:
    st.session_state[f"{name}-spent"] = st.session_state.get(f"{name}-spent", 0) + 1


def paste_or_upload(label: str, key: str, placeholder: str, height: int = 200) -> str:
    """Text from a box, which an uploaded file fills."""
    upload_key = fresh_key(key)

    @reporting
    def take() -> None:
        file = st.session_state[upload_key]
        spend_key(key)
        if file:
            st.session_state[key] = decode(file.getvalue(), file.name)

    text = st.text_area(
        label, key=key, placeholder=placeholder, height=height, persist_state="session"
    )
    st.file_uploader("Or a file", key=upload_key, on_change=take, label_visibility="collapsed")
    return text
