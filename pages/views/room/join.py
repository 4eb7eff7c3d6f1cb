"""The way into a room: its QR code, or why phones cannot come, and the choice of address."""

from collections.abc import Callable

import streamlit as st

from blotto_ui.room.host import Host
from blotto_ui.room.pictures import entry_count, join_picture
from blotto_ui.room.players import count_entries_and_players
from blotto_ui.room.server import join_address, join_port, parse_address, server_addresses
from blotto_ui.state.tab import Tab
from blotto_ui.widgets.controls import controlled, document_text
from blotto_ui.widgets.display import command_line
from blotto_ui.widgets.pictures import picture


def _addresses() -> list[str]:
    return server_addresses(st.context.url or "")


def address_controls(host: Host) -> None:
    """Lets the host choose or type the address in the QR code."""
    room, offered = host.room, _addresses()
    if offered and not room.is_address_typed:
        chosen = room.address if room.address in offered else offered[0]
        binding = controlled(
            "room-address", chosen, lambda new: host.set_address(new, False), offered
        )
        st.selectbox("This computer's address", offered, offered.index(chosen), **binding)

    def take(text: str) -> None:
        host.set_address(parse_address(text) if text.strip() else "", bool(text.strip()))

    typed = room.address if room.is_address_typed else ""
    hint = "https://blotto.example.edu"
    document_text("A public address", "room-public", typed, take, placeholder=hint)
    if port := join_port():
        st.caption(
            f"If phones cannot connect, allow port {port} in this computer's firewall. Some Wi-Fi "
            "blocks connections between devices. Then start a tunnel (such as ngrok) to that "
            "port, and type the tunnel's address here."
        )
    else:
        st.caption("Anyone with the address of a tunnel to this server can use the dashboard too.")


def _how_to_fix(host: Host) -> None:
    code = host.room.code
    if join_port():
        st.warning(
            "Phones cannot reach this server, because this computer is offline. Join the "
            "students' Wi-Fi or start a hotspot, and the QR code will appear here."
        )
    else:
        st.warning(
            "Phones cannot reach this server, because it answers only this computer. Stop it, "
            "then start it with the command below. If you used --data, add that too. The room "
            "will be as you left it."
        )
        command_line(f"blotto-lab room --code {code}")
    st.markdown(
        f"To try it alone, [enter from this browser](/join/{code}) or add practice players."
    )
    with st.expander("I have a tunnel or a proxy"):
        address_controls(host)


def join_view(tab: Tab, host: Host, say: Callable[[str], None]) -> None:
    """The QR code and the count of entries. `say` sets the page's headline."""
    entries, players = count_entries_and_players(tab.visitor.store, host.room)
    if address := join_address(host.room, _addresses()):
        say(f"{entry_count(entries, players)} so far. Join at {address}")
        picture(join_picture(address, host.room.game, entries, players), "join", 490)
    else:
        say(f"Room {host.room.code} has {entry_count(entries, players)} so far.")
        _how_to_fix(host)
