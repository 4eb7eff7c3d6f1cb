"""How phones reach the server: its addresses, found without contacting anything, and its ports."""

import asyncio
import contextlib
import re
import signal
import socket
import sys
import threading
from collections.abc import AsyncIterator, Callable, Iterator
from dataclasses import dataclass
from functools import partial
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

import psutil
import uvicorn
from starlette.applications import Starlette
from uvicorn.protocols.http.auto import AutoHTTPProtocol

from blotto_core import limits
from blotto_core.errors import BlottoError, quoted
from blotto_ui.room.phone_pages import code_page
from blotto_ui.room.rooms import Room
from blotto_ui.room.routes import ROOM_ROUTES, RoomRoutes
from blotto_ui.streamlit_compat import server_address

EVERY_INTERFACE = ("0.0.0.0", "::", "")
_VIRTUAL = re.compile(r"docker|br-|bridge|veth|virbr|vmnet|vbox|vmware|virtualbox|u?tun|tap|wg")
_ADDRESS = re.compile(
    r"(?:(?P<scheme>https?)://)?(?P<host>[a-z0-9][a-z0-9.-]{0,120}|\[[0-9a-f:]{2,45}\])"
    r"(?::(?P<port>[0-9]{1,5}))?(?:/join(?:/\w*)?)?/?"
)
_USUAL_PORTS = {"http": 80, "https": 443}


def _is_loopback(host: str) -> bool:
    with contextlib.suppress(ValueError):
        address = ip_address(host.strip("[]"))
        return address.is_loopback or address.is_unspecified
    return host == "localhost" or host.endswith(".localhost")


def _local_hosts() -> list[str]:
    """This computer's IPv4 addresses, with those of containers and VPNs last."""
    states = psutil.net_if_stats()
    found = [
        (bool(_VIRTUAL.match(name.lower())), each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if each.family == socket.AF_INET and name in states and states[name].isup
    ]
    hosts = (host for _, host in sorted(found, key=lambda each: each[0]))
    return [host for host in hosts if not (_is_loopback(host) or ip_address(host).is_link_local)]


def http_address(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def reachable_addresses(listening_on: str, port: int, browser_url: str = "") -> list[str]:
    """The likeliest first. If the host's browser is on another computer, its address works."""
    hosts = _local_hosts() if listening_on in EVERY_INTERFACE else [listening_on]
    offered = [http_address(host, port) for host in hosts if not _is_loopback(host)]
    browser = urlsplit(browser_url)
    if browser.hostname and not _is_loopback(browser.hostname):
        offered.insert(0, f"{browser.scheme}://{browser.netloc}")
    return list(dict.fromkeys(offered))


def parse_address(text: str) -> str:
    """A typed address as scheme://host[:port]. A name alone gets https, as tunnels use it."""
    found = _ADDRESS.fullmatch(text.strip().lower())
    if not found or int(found["port"] or 0) >= 2**16:
        raise BlottoError(
            f"{quoted(text)} is not an address; expected one such as https://blotto.example.edu"
        )
    host, port = found["host"], found["port"]
    if _is_loopback(host):
        raise BlottoError(
            f"on a phone, {host} means the phone itself; expected an address that other computers "
            "can reach, such as https://blotto.example.edu"
        )
    scheme = found["scheme"] or ("http" if port or not host[-1].isalpha() else "https")
    is_usual = not port or int(port) == _USUAL_PORTS[scheme]
    return f"{scheme}://{host}" if is_usual else f"{scheme}://{host}:{int(port)}"


def join_address(room: Room, offered: list[str]) -> str | None:
    """What the QR code holds, or None. A chosen address counts while this computer has it."""
    if room.is_address_typed or room.address in offered:
        return f"{room.address}/join/{room.code}"
    return f"{offered[0]}/join/{room.code}" if offered else None


_SECONDS_TO_STOP = 2
# A phone holds one connection for news, and may have another for a page.
_OPEN_FILES = 4 * limits.ROOM_PLAYERS.most
# More than a full room opens at once, and few enough to leave files for that room.
_MOST_IDLE = 3_000


class _Server(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        """The dashboard's server handles signals, and stops this one."""
        yield


def _raise_open_file_limit() -> None:
    """Most systems let a process open only 256 or 1,024 files, too few for a class."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


@contextlib.contextmanager
def closing_idle_connections(seconds: float = 10, most: int = _MOST_IDLE) -> Iterator[None]:
    """Close connections that send no request, which would use up the process's open files.

    Uvicorn has no setting for this, and Streamlit configures the dashboard's listener. So this
    hooks the class that handles connections, which covers both listeners.
    """
    protocol: Any = AutoHTTPProtocol
    connection_made = protocol.connection_made
    newest: dict[Any, None] = {}

    def check(connection: Any, last_request: Any) -> None:
        newest.pop(connection, None)
        transport, request = connection.transport, connection.cycle
        # A connection that became a WebSocket has another protocol now.
        if transport.is_closing() or transport.get_protocol() is not connection:
            return
        if request is last_request and (request is None or request.response_complete):
            transport.close()
        else:
            connection.loop.call_later(seconds, check, connection, request)

    def watched(connection: Any, transport: asyncio.Transport) -> None:
        connection_made(connection, transport)
        connection.loop.call_later(seconds, check, connection, None)
        newest[connection] = None
        if len(newest) > most:
            check(next(iter(newest)), None)

    protocol.connection_made = watched
    try:
        yield
    finally:
        protocol.connection_made = connection_made


def bind_join_port(ports: list[int]) -> socket.socket:
    """A socket on every interface, at the first of the ports that is free."""
    for port in ports:
        with contextlib.suppress(OSError):
            bound = socket.create_server(("0.0.0.0", port))
            # Otherwise a page waits 40 ms behind its own headers.
            bound.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return bound
    raise BlottoError(
        f"the phones' port {ports[0]} is in use or reserved. This room's server may be running "
        "already: stop it, or choose another port with --join-port"
    )


@contextlib.asynccontextmanager
async def second_listener(routes: RoomRoutes, bound: socket.socket) -> AsyncIterator[None]:
    """Serves the join pages, and nothing else, on a socket that other computers can reach."""
    app = Starlette(
        routes=routes.join_routes, exception_handlers={404: lambda *_: code_page(status=404)}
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
        routes.long_poll.is_stopping = server.should_exit = True
        await serving


@dataclass
class _Startup:
    """What `blotto-lab room` asks of the server, which runs in the command's process."""

    join_socket: socket.socket | None = None
    """For the second listener. None with --host, where one listener serves phones too."""
    open_room: Callable[[], str] | None = None
    """Called once the server has its port. Returns the host link."""


startup = _Startup()


def join_port() -> int | None:
    """The second listener's port, if there is a second listener."""
    return startup.join_socket.getsockname()[1] if startup.join_socket else None


def server_addresses(browser_url: str = "") -> list[str]:
    """The addresses at which phones can reach this running server, the likeliest first."""
    if port := join_port():
        return reachable_addresses("0.0.0.0", port)
    return reachable_addresses(*server_address(), browser_url)


def _end_long_polls_on_signal() -> None:
    """The server stops only once every request is answered, and a long poll is a request."""

    def stop(handler: Callable[..., object], *arguments: object) -> None:
        ROOM_ROUTES.long_poll.is_stopping = True
        handler(*arguments)

    if threading.current_thread() is threading.main_thread():
        for number in (signal.SIGINT, signal.SIGTERM):
            if callable(handler := signal.getsignal(number)):
                signal.signal(number, partial(stop, handler))


@contextlib.asynccontextmanager
async def serving_rooms() -> AsyncIterator[str | None]:
    """Wraps the life of any server. Gives the host link, if the command opened a room."""
    _raise_open_file_limit()
    _end_long_polls_on_signal()
    bound = startup.join_socket
    with closing_idle_connections():
        async with second_listener(ROOM_ROUTES, bound) if bound else contextlib.nullcontext():
            yield startup.open_room() if startup.open_room else None
