"""The second listener, which other computers can reach and which has only the join pages."""

import asyncio
import contextlib
import socket
import sys
from collections.abc import AsyncIterator, Iterator

import uvicorn
from starlette.applications import Starlette

from blotto_core import limits
from blotto_core.errors import BlottoError
from blotto_ui.room.phone import code_page
from blotto_ui.room.routes import Door

FIRST_PORT = 8601
_SECONDS_TO_STOP = 2
# A phone holds one connection for news, and may have another for a page.
_OPEN_FILES = 4 * limits.ROOM_PLAYERS.most


class _Server(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        """The dashboard's server has them, and stops this one."""
        yield


def allow_a_class_of_connections() -> None:
    """Most systems start a process with room for only 256 or 1,024."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def bind(ports: list[int]) -> socket.socket:
    """On every interface, at the first of the ports that is free."""
    for port in ports:
        with contextlib.suppress(OSError):
            bound = socket.create_server(("0.0.0.0", port))
            # Otherwise a page waits 40 ms behind its own headers.
            bound.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return bound
    raise BlottoError(
        f"the phones' port {ports[0]} is in use or reserved; stop what has it, which may be this "
        "room's own server, or choose another with --join-port"
    )


@contextlib.asynccontextmanager
async def listening(door: Door, bound: socket.socket) -> AsyncIterator[None]:
    app = Starlette(
        routes=door.join_routes, exception_handlers={404: lambda *_: code_page(status=404)}
    )
    settings = uvicorn.Config(
        app,
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        timeout_graceful_shutdown=_SECONDS_TO_STOP,
    )
    server = _Server(settings)
    serving = asyncio.create_task(server.serve([bound]))
    try:
        yield
    finally:
        door.news.is_stopping = server.should_exit = True
        await serving
