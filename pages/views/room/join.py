"""The way into a room: its QR code, or why phones cannot come, and the choice of address."""

from collections.abc import Callable

import streamlit as st

from blotto_ui.room.addresses import join_address, parse_address
from blotto_ui.room.command import addresses_here, join_port
from blotto_ui.room.host import Host
from blotto_ui.room.pictures import entry_count, join_picture
from blotto_ui.room.players import head_count
from blotto_ui.state.tab import Tab
from blotto_ui.widgets.controls import controlled, document_text
from blotto_ui.widgets.display import command_line
from blotto_ui.widgets.pictures import picture


def _on_offer() -> list[str]:
    return addresses_here(st.context.url or "")


def address_controls(host: Host) -> None:
    room, offered = host.room, _on_offer()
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
            f"If phones time out, let port {port} through this computer's firewall. Where the "
            "Wi-Fi keeps devices apart, point a tunnel at that port and type its address here."
        )
    else:
        st.caption("A tunnel or proxy to this server's port shows the whole dashboard too.")


def _how_to_mend(host: Host) -> None:
    code = host.room.code
    if join_port():
        st.warning(
            "Phones cannot reach this server, as this computer is on no network. Join the "
            "students' Wi-Fi or start a hotspot, and the QR code will appear here."
        )
    else:
        st.warning(
            "Phones cannot reach this server, as it answers only this computer. Stop it, and start "
            "it with this command, and any --data that you gave. The room will be as you left it."
        )
        command_line(f"blotto-lab room --code {code}")
    st.markdown(f"To rehearse, [enter from this browser](/join/{code}) or add practice players.")
    with st.expander("I have a tunnel or a proxy"):
        address_controls(host)


def join_view(tab: Tab, host: Host, say: Callable[[str], None]) -> None:
    entries, players = head_count(tab.visitor.store, host.room)
    if address := join_address(host.room, _on_offer()):
        say(f"{entry_count(entries, players)} so far. Join at {address}")
        picture(join_picture(address, host.room.game, entries, players), "join", 490)
    else:
        say(f"Room {host.room.code} has {entry_count(entries, players)} so far.")
        _how_to_mend(host)
