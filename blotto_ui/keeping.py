"""Keeping workspaces across a refresh, in bounded memory.

A workspace is filed under a random cookie and a tab's name from the address. The address alone,
which a whole room can read off a projector, therefore opens nothing.
"""

import contextlib
import secrets
import threading

from cachetools import LRUCache
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from blotto_core.formats.workspace import Saved

COOKIE = "blotto_lab_browser"
_MOST_BYTES = 256 * 2**20
_BYTES_A_WORKSPACE, _BYTES_AN_ENTRY, _BYTES_A_ROW, _BYTES_AN_OPERATION = 20_000, 400, 250, 200
_LATEST = ""


def _estimated_bytes(saved: Saved) -> int:
    size = _BYTES_A_WORKSPACE + _BYTES_AN_OPERATION * len(saved.run.operations)
    texts = [*saved.set_aside, *(s.sentence for s in (saved.lesson.slides if saved.lesson else ()))]
    size += sum(_BYTES_AN_ENTRY + len(text) for text in texts)
    for run in filter(None, (saved.run, saved.tournament)):
        row = _BYTES_A_ROW + 8 * run.game.battlefields
        size += sum(_BYTES_AN_ENTRY + len(each.name) + row * len(each.rows) for each in run.entries)
    return size


class Store:
    """Saved workspaces never change, so handing one out is handing out a copy."""

    def __init__(self, most_bytes: int = _MOST_BYTES) -> None:
        self._lock = threading.Lock()
        self._kept: LRUCache[tuple[str, str], Saved] = LRUCache(most_bytes, _estimated_bytes)

    def keep(self, browser: str, tab: str, saved: Saved) -> None:
        with self._lock:
            for key in ((browser, tab), (browser, _LATEST)):
                if self._kept.get(key) is not saved:
                    self._kept.pop(key, None)
                    with contextlib.suppress(ValueError):  # Larger than the whole store.
                        self._kept[key] = saved

    def recall(self, browser: str, tab: str) -> Saved | None:
        """That tab's workspace or, for a new tab, this browser's latest."""
        with self._lock:
            return self._kept.get((browser, tab)) or self._kept.get((browser, _LATEST))


def _with_cookie(app: ASGIApp) -> ASGIApp:
    async def handle(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                cookie = f"{COOKIE}={secrets.token_hex(16)}; Path=/; HttpOnly; SameSite=Lax"
                MutableHeaders(scope=message).append("set-cookie", cookie)
            await send(message)

        is_new = scope["type"] == "http" and COOKIE not in HTTPConnection(scope).cookies
        await app(scope, receive, send_with_cookie if is_new else send)

    return handle


MIDDLEWARE = [Middleware(_with_cookie)]
STORE = Store()
