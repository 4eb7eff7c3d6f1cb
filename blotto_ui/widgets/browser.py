"""What only the browser can tell us: keys, clicks on pictures, files picked, a server come back."""

import streamlit as st
from streamlit.components.v2 import component

from blotto_ui.paths import STATIC
from blotto_ui.widgets.notices import guarded_callback
from blotto_ui.widgets.session import Session, widget_value

_SCRIPT = "".join(
    (STATIC / name).read_text(encoding="utf-8")
    for name in ("pictures.js", "redraws.js", "browser.js")
)
_KEY = "browser"


def files_picked(uploader_key: str) -> list[tuple[str, int]]:
    """The name and size of each file last given to that uploader, whether or not it arrived."""
    picked = (widget_value(_KEY) or {}).get("picked") or {}
    return picked["files"] if f"st-key-{uploader_key}" in picked.get("uploader", "") else []


def listen_to_browser(session: Session) -> None:
    def catch_up() -> None:
        # A button's shortcut would lose presses that arrive during a rerun, so these are totals.
        presses = widget_value(_KEY).get("presses")
        if presses and presses["session"] == session.token and session.move:
            moves = presses["total"] - session.presses.get(presses["listener"], 0)
            session.presses[presses["listener"]] = presses["total"]
            guarded_callback(session.move)(moves)

    def click() -> None:
        clicked = widget_value(_KEY).get("clicked")
        if clicked and clicked["session"] == session.token and clicked["key"] in session.clicks:
            guarded_callback(session.clicks[clicked["key"]])(
                *(min(max(each, 0), 0.9999) for each in clicked["at"])
            )

    with st.container(key="unseen"):
        component(_KEY, js=_SCRIPT)(
            key=_KEY,
            data=session.token,
            on_presses_change=catch_up,
            on_clicked_change=click,
            on_picked_change=lambda: None,
            on_woken_change=lambda: None,
        )
