"""The cookie under which a visitor's work is filed.

The address, which a whole room can read off a projector, therefore opens nothing.
"""

import re
import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

COOKIE = "blotto_lab_browser"
_OURS = re.compile("[0-9a-f]{32}")
_LIFETIME_SECONDS = 365 * 86_400


def _is_page(status: int, headers: MutableHeaders) -> bool:
    if status == 304:
        return headers.get("cache-control") == "no-cache"
    return status == 200 and headers.get("content-type", "").startswith("text/html")


def with_visitor_cookie(app: ASGIApp) -> ASGIApp:
    """Sets or renews it on pages alone, and keeps those out of caches that others share."""

    async def handle(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            is_start = message["type"] == "http.response.start"
            if is_start and _is_page(message["status"], headers := MutableHeaders(scope=message)):
                held = HTTPConnection(scope).cookies.get(COOKIE, "")
                value = held if _OURS.fullmatch(held) else secrets.token_hex(16)
                terms = f"Max-Age={_LIFETIME_SECONDS}; Path=/; HttpOnly; SameSite=Lax"
                headers.append("set-cookie", f"{COOKIE}={value}; {terms}")
                headers["cache-control"] = "private, no-store"
            await send(message)

        await app(scope, receive, send_with_cookie if scope["type"] == "http" else send)

    return handle
