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


def cookie_or_new(connection: HTTPConnection, name: str = COOKIE) -> str:
    """The value of the browser's cookie, or a new one if it sent none that is valid."""
    held = connection.cookies.get(name, "")
    return held if _OURS.fullmatch(held) else secrets.token_hex(16)


def set_cookie(headers: MutableHeaders, value: str, name: str = COOKIE, path: str = "/") -> None:
    terms = f"Max-Age={_LIFETIME_SECONDS}; Path={path}; HttpOnly; SameSite=Lax"
    headers.append("set-cookie", f"{name}={value}; {terms}")
    headers["cache-control"] = "private, no-store"


def with_visitor_cookie(app: ASGIApp) -> ASGIApp:
    """Sets or renews it on pages alone, and keeps those out of caches that others share."""

    async def handle(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            is_start = message["type"] == "http.response.start"
            if is_start and _is_page(message["status"], headers := MutableHeaders(scope=message)):
                set_cookie(headers, cookie_or_new(HTTPConnection(scope)))
            await send(message)

        await app(scope, receive, send_with_cookie if scope["type"] == "http" else send)

    return handle
