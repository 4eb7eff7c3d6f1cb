"""The addresses at which phones can reach this server, found without contacting anything."""

import re
import socket
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

import psutil

from blotto_core.errors import BlottoError, quoted
from blotto_ui.room.rooms import Room

EVERY_INTERFACE = ("0.0.0.0", "::", "")
_VIRTUAL = re.compile(r"docker|br-|bridge|veth|virbr|vmnet|vbox|vmware|virtualbox|u?tun|tap|wg")
_ADDRESS = re.compile(
    r"(?:(?P<scheme>https?)://)?(?P<host>[a-z0-9][a-z0-9.-]{0,120}|\[[0-9a-f:]{2,45}\])"
    r"(?::(?P<port>[0-9]{1,5}))?(?:/join(?:/\w*)?)?/?"
)
_USUAL_PORTS = {"http": 80, "https": 443}


def _is_only_here(host: str) -> bool:
    with suppress(ValueError):
        address = ip_address(host.strip("[]"))
        return address.is_loopback or address.is_unspecified
    return host == "localhost" or host.endswith(".localhost")


def local_hosts() -> list[str]:
    """This computer's IPv4 addresses, with those of containers and VPNs last."""
    states = psutil.net_if_stats()
    found = [
        (bool(_VIRTUAL.match(name.lower())), each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if each.family == socket.AF_INET and name in states and states[name].isup
    ]
    hosts = (host for _, host in sorted(found, key=lambda each: each[0]))
    return [host for host in hosts if not (_is_only_here(host) or ip_address(host).is_link_local)]


def http_address(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def addresses_on_offer(listening_on: str, port: int, browser_url: str = "") -> list[str]:
    """The likeliest first. A host's browser that came from elsewhere has shown a way in."""
    hosts = local_hosts() if listening_on in EVERY_INTERFACE else [listening_on]
    offered = [http_address(host, port) for host in hosts if not _is_only_here(host)]
    browser = urlsplit(browser_url)
    if browser.hostname and not _is_only_here(browser.hostname):
        offered.insert(0, f"{browser.scheme}://{browser.netloc}")
    return list(dict.fromkeys(offered))


def parse_address(text: str) -> str:
    """A typed address as scheme://host[:port]. With no scheme, a bare name is a tunnel's https."""
    found = _ADDRESS.fullmatch(text.strip().lower())
    if not found or int(found["port"] or 0) >= 2**16:
        raise BlottoError(
            f"{quoted(text)} is not an address; expected one such as https://blotto.example.edu"
        )
    host, port = found["host"], found["port"]
    if _is_only_here(host):
        raise BlottoError(f"on a phone, {host} is the phone itself; expected a public address")
    scheme = found["scheme"] or ("http" if port or not host[-1].isalpha() else "https")
    is_usual = not port or int(port) == _USUAL_PORTS[scheme]
    return f"{scheme}://{host}" if is_usual else f"{scheme}://{host}:{int(port)}"


def join_address(room: Room, offered: list[str]) -> str | None:
    """None if no phone can come. A chosen address lapses when this computer no longer has it."""
    if room.is_address_typed or room.address in offered:
        return f"{room.address}/join/{room.code}"
    return f"{offered[0]}/join/{room.code}" if offered else None
