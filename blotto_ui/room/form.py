"""An entry as a phone sent it, which is shown again if it is refused."""

from collections.abc import Mapping
from dataclasses import dataclass

from blotto_core.errors import BlottoError, counted, error_location
from blotto_core.formats.text import parse_whole
from blotto_core.game import Allocation, Game, checked_allocation
from blotto_ui.room.rooms import Room


def box_labels(game: Game) -> list[str]:
    names = game.names or ("",) * game.battlefields
    return [name or f"Battlefield {number}" for number, name in enumerate(names, 1)]


@dataclass(frozen=True)
class Typed:
    name: str
    units: tuple[str, ...]
    round: int

    @staticmethod
    def from_form(form: Mapping[str, list[str]], room: Room) -> "Typed":
        """A form that names no round is for the present one."""
        named = form.get("round", [""])[0]
        number = int(named) if named.isdecimal() and len(named) < 5 else room.round
        return Typed(form.get("name", [""])[0], tuple(form.get("units", ())), number)

    def allocation(self, game: Game) -> Allocation:
        """An empty box is no units."""
        if len(self.units) != game.battlefields:
            sent = counted(len(self.units), "unit count")
            raise BlottoError(f"{sent}; expected {game.battlefields}, one for each battlefield")
        counts: list[int] = []
        for label, text in zip(box_labels(game), self.units, strict=True):
            with error_location(label):
                counts += checked_allocation([parse_whole(text.strip() or "0")])
        if extra := sum(counts) - game.units:
            mend = f"take {extra:,} away" if extra > 0 else f"place {-extra:,} more"
            raise BlottoError(
                f"your units total {sum(counts):,}, and must total {game.units:,}, so {mend}"
            )
        return tuple(counts)
