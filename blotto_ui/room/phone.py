"""The pages that a phone gets: plain HTML in one request, which works without its script."""

import base64
import hashlib
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.responses import HTMLResponse

from blotto_core import limits
from blotto_core.errors import counted
from blotto_core.game import Allocation
from blotto_ui.room.form import Typed, box_labels
from blotto_ui.room.long_poll import edition
from blotto_ui.room.players import Seat, round_result
from blotto_ui.room.results import Better
from blotto_ui.room.rooms import Room
from blotto_ui.room.rules import CODE_LENGTH, RoundStage
from blotto_ui.state.store import Store

_FOLDER = Path(__file__).with_name("templates")
_STYLE, _SCRIPT = ((_FOLDER / name).read_text("utf-8") for name in ("phone.css", "phone.js"))
_TEMPLATES = Environment(
    loader=FileSystemLoader(_FOLDER),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.globals.update(style=_STYLE, script=_SCRIPT, counted=counted, zip=zip)
_MOST_BEATEN_NAMED = 30


def _allowed(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


_HEADERS = {
    "cache-control": "private, no-store",
    "content-security-policy": (
        f"default-src 'none'; style-src {_allowed(_STYLE)}; script-src {_allowed(_SCRIPT)}; "
        "img-src data:; connect-src 'self'; form-action 'self'; frame-ancestors 'none'"
    ),
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


@dataclass(frozen=True)
class _Report:
    round: int
    place: int
    entries: int
    wins: int
    losses: int
    ties: int
    win_rate: float
    allocation: Allocation
    beaten: list[str]
    better: Better | None
    met_a_mixture: bool


def _report(store: Store, room: Room, seat: Seat) -> _Report | None:
    """On the latest round to be revealed, if they played it."""
    if not room.revealed_rounds:
        return None
    result = round_result(store, room, room.revealed_rounds[-1])
    if (entry := result.entry_of.get(seat.number)) is None:
        return None
    standings, beaten = result.standings, result.beaten_by(entry)[:_MOST_BEATEN_NAMED]
    return _Report(
        result.number,
        result.places[entry],
        len(result.players),
        int(standings.wins[entry]),
        int(standings.losses[entry]),
        int(standings.ties[entry]),
        float(standings.win_rates[entry]),
        result.strategies[entry][0][0],
        [player.label(room.hides_names) for player in beaten],
        result.better_than(entry),
        result.has_mixtures,
    )


def code_page(refusal: str = "", code: str = "", status: int = 200) -> HTMLResponse:
    template = _TEMPLATES.get_template("code.html")
    page = template.render(refusal=refusal, code=code[: 2 * CODE_LENGTH])
    return HTMLResponse(page, status, _HEADERS)


def room_page(
    store: Store,
    room: Room,
    seat: Seat | None,
    typed: Typed | None = None,
    refusal: str = "",
    status: int = 200,
    has_cookie: bool = True,
) -> HTMLResponse:
    """The form holds what was `typed` and refused, or else the player's latest entry."""
    is_removed = bool(seat and seat.removed_in == room.round)
    seat = seat if seat and seat.name else None
    if typed is None:
        units = tuple(map(str, seat.allocation or ())) if seat else ()
        typed = Typed((seat and seat.typed_name) or "", units, room.round)
    boxes = room.game.battlefields
    page = _TEMPLATES.get_template("room.html").render(
        room=room,
        game=room.game,
        labels=box_labels(room.game),
        edition=edition(room),
        is_open=room.stage == RoundStage.OPEN,
        is_revealed=room.stage == RoundStage.REVEALED,
        is_removed=is_removed,
        is_entered=bool(seat and seat.entered_in == room.round),
        is_kept=store.is_on_disk,
        has_cookie=has_cookie,
        seat=seat,
        name=typed.name,
        longest_name=limits.PLAYER_NAME.most,
        units=(*typed.units, *[""] * boxes)[:boxes],
        refusal=refusal,
        report=seat and _report(store, room, seat),
    )
    return HTMLResponse(page, status, _HEADERS)
