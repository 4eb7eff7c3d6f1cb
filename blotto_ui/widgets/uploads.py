"""Uploaders that hand their files on and empty themselves."""

from collections.abc import Callable

import streamlit as st

from blotto_core import limits
from blotto_core.formats.text import decode
from blotto_ui.widgets.browser import files_picked
from blotto_ui.widgets.controls import keep_text, key_for, retire_key, text_box
from blotto_ui.widgets.notices import intent, notify_error
from blotto_ui.widgets.session import widget_value

Files = list[tuple[str, bytes]]


def uploader(
    label: str, name: str, take: Callable[[Files], object], many: bool = False, hidden: bool = False
) -> None:
    key = key_for(f"upload-{name}")

    def receive() -> None:
        value = widget_value(key)
        files = [(file.name, file.getvalue()) for file in (value if many else [value]) if file]
        retire_key(f"upload-{name}")
        # The uploader's own complaints go when it is emptied.
        arrived = {(file, len(data)) for file, data in files}
        for file, size in files_picked(key):
            if (file, size) not in arrived:
                most = limits.FILE_BYTES
                too_large = f"past the limit of {most.most:,} {most.what}"
                cause = too_large if size > most.most else "the upload was cut off; try it again"
                notify_error(f"{file}: {cause}", may_name=True)
        if files:
            take(files)

    def receive_once() -> None:
        # Until the browser has drawn the empty uploader, it sends the old one's files again.
        if key == key_for(f"upload-{name}"):
            intent(receive, may_name=True)()

    st.file_uploader(
        label,
        accept_multiple_files=many,
        key=key,
        on_change=receive_once,
        label_visibility="collapsed" if hidden else "visible",
    )


def paste_or_upload(label: str, name: str, title: str, placeholder: str, height: int = 200) -> str:
    """Text from a box, which an uploaded file fills."""

    def take(files: Files) -> None:
        file, data = files[0]
        keep_text(name, title, decode(data, file))

    text = text_box(st.text_area, label, name, title, placeholder=placeholder, height=height)
    uploader("Or a file", name, take, hidden=True)
    return text
