"""Every use of Streamlit's private parts. After an upgrade, tests/ui/test_compat.py checks them."""

import asyncio
import contextlib
import gc
import os
import threading
import webbrowser
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

import streamlit as st
from streamlit import config, runtime
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.forward_msg_queue import ForwardMsgQueue
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import get_session_state
from streamlit.web.server.server_util import get_url

Container: TypeAlias = DeltaGenerator
"""What st.container, st.columns and st.empty return."""

_SECONDS_TO_RECONNECT = 5
_clear_unsent = ForwardMsgQueue.clear


def _clear_but_keep_upload_addresses(self: ForwardMsgQueue, *args: Any, **kwargs: Any) -> None:
    """A new run drops unsent messages. An upload waits for its address, and would never start."""
    addresses = [each for each in self._queue if each.HasField("file_urls_response")]
    _clear_unsent(self, *args, **kwargs)
    self._queue += [each for each in addresses if each not in self._queue]


ForwardMsgQueue.clear = _clear_but_keep_upload_addresses  # type: ignore[method-assign]


def run_server(script: Path, settings: Mapping[str, object]) -> None:
    """As `streamlit run`, until Ctrl-C. Raises SystemExit(1) if the port is taken."""
    from click import Abort
    from streamlit.web import cli

    flags = [f"--{name}={value}" for name, value in settings.items()]
    with contextlib.suppress(Abort):
        cli.main(["run", str(script), *flags], standalone_mode=False)


def server_address() -> tuple[str, int]:
    """The host and port that the server listens on. The host is "" if none was given."""
    return config.get_option("server.address") or "", config.get_option("server.port")


def _wants_browser() -> bool:
    # With no display Streamlit is headless by default, unless the user has named a browser.
    if os.environ.get("BROWSER") and not config.is_manually_set("server.headless"):
        return True
    return not config.get_option("server.headless")


def open_browser(url: str | None = None) -> None:
    """A step of `streamlit run` that st.App skips. Call it once the port is settled."""
    if _wants_browser():
        named = config.is_manually_set("browser.serverAddress")
        host = config.get_option("browser.serverAddress" if named else "server.address")
        url = url or get_url(
            "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        )
        # Some browsers' commands do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()


def is_fragment_rerun() -> bool:
    """Whether only a fragment is being drawn again, and not the whole page."""
    context = get_script_run_ctx()
    return bool(context and context.fragment_ids_this_run)


def session_value(key: str) -> Any:
    """What st.session_state holds under a key, or None. It is safe in a callback."""
    # Reading st.session_state by key lets a newer click end this run, and lose a change halfway.
    state = get_session_state()
    with state._lock, contextlib.suppress(KeyError):
        return state._state[key]
    return None


def _close_unless_back(session_id: str) -> None:
    if not runtime.get_instance().is_active_session(session_id):
        runtime.get_instance().close_session(session_id)
        # A session's callbacks refer to each other, and to whatever its last page drew.
        asyncio.get_running_loop().call_later(1, gc.collect)


def _close_soon(session_id: str) -> None:
    with contextlib.suppress(RuntimeError):  # Off the server's loop, it is closing already.
        asyncio.get_running_loop().call_later(_SECONDS_TO_RECONNECT, _close_unless_back, session_id)


@st.cache_resource(scope="session", on_release=_close_soon, show_spinner=False)
def _held_while_connected(session_id: str) -> str:
    return session_id


def close_session_with_its_tab() -> None:
    """Streamlit would keep a closed tab's session until some later visitor pushed it out."""
    if context := get_script_run_ctx():
        _held_while_connected(context.session_id)
