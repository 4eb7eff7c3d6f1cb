"""What only the browser can tell us: keys, clicks on pictures, files picked, a server come back."""

from collections.abc import Iterable

import streamlit as st
from streamlit.components.v2 import component

from blotto_core import limits
from blotto_ui.paths import STATIC
from blotto_ui.streamlit_compat import session_value
from blotto_ui.widgets.notices import guarded_callback, notify_error
from blotto_ui.widgets.session import Session

_SCRIPT = "".join(
    (STATIC / name).read_text(encoding="utf-8")
    for name in ("pictures.js", "redraws.js", "browser.js")
)
_KEY = "browser"


def files_picked(uploader_key: str) -> list[tuple[str, int]]:
    """The name and size of each file last given to that uploader, whether or not it arrived."""
    picked = (session_value(_KEY) or {}).get("picked") or {}
    return picked["files"] if f"st-key-{uploader_key}" in picked.get("uploader", "") else []


def report_missing(files: Iterable[tuple[str, int]]) -> None:
    """Say why each of these files, given by name and size, did not arrive."""
    most = limits.FILE_BYTES
    for name, size in files:
        too_large = f"past the limit of {most.most:,} {most.what}"
        cause = too_large if size > most.most else "the upload was cut off; try it again"
        notify_error(f"{name}: {cause}", may_name=True)


def listen_to_browser(session: Session) -> None:
    def catch_up() -> None:
        # A button's shortcut would lose presses that arrive during a rerun, so these are totals.
        presses = session_value(_KEY).get("presses")
        if presses and presses["session"] == session.token and session.move:
            moves = presses["total"] - session.presses.get(presses["listener"], 0)
            session.presses[presses["listener"]] = presses["total"]
            guarded_callback(session.move)(moves)

    def click() -> None:
        clicked = session_value(_KEY).get("clicked")
        if clicked and clicked["session"] == session.token and clicked["key"] in session.clicks:
            guarded_callback(session.clicks[clicked["key"]])(
                *(min(max(each, 0), 0.9999) for each in clicked["at"])
            )

    def pick() -> None:
        # If all are too large the browser sends none, and the uploader hears nothing.
        picked = session_value(_KEY).get("picked")
        sizes = [size for _, size in picked["files"]] if picked else [0]
        if min(sizes) > limits.FILE_BYTES.most and picked["session"] == session.token:
            guarded_callback(report_missing)(picked["files"])

    with st.container(key="unseen"):
        component(_KEY, js=_SCRIPT)(
            key=_KEY,
            data=session.token,
            on_presses_change=catch_up,
            on_clicked_change=click,
            on_picked_change=pick,
            on_woken_change=lambda: None,
        )
