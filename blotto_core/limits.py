"""Sizes past which input is refused before any work is done."""

from typing import NamedTuple

from blotto_core.errors import BlottoError


class Limit(NamedTuple):
    """The most that is allowed of something, and what a user can do about it."""

    most: int
    what: str
    advice: str = ""

    @property
    def error(self) -> BlottoError:
        message = f"past the limit of {self.most:,} {self.what}"
        return BlottoError(f"{message}; {self.advice}" if self.advice else message)

    def check(self, amount: int) -> None:
        if amount > self.most:
            raise self.error


_SMALLER_RUN = "use fewer strategies, or a smaller N in -x N"
_USE_THE_COMMAND = "make the run smaller, or use the BlottoGA command"
_ONLY_THE_ENTRIES = "copy only the entries to a new sheet"

BATTLEFIELDS = Limit(100, "battlefields")
UNITS = Limit(1_000_000, "units")
VALUE = Limit(1_000_000, "for a battlefield's value")
STRATEGIES = Limit(10_000, "strategies")
ALLOCATIONS = Limit(
    20_000, "distinct allocations in a population", "use fewer or smaller strategies"
)
ROWS = Limit(5_000_000, "rows in a population", _SMALLER_RUN)
OPERATIONS = Limit(10_000, "operations")
FILE_BYTES = Limit(10 * 2**20, "bytes (10 MB) a file")

# A history keeps every step, so it holds less than BlottoGA, which keeps only the last.
HISTORY_ROWS = Limit(2_000_000, "rows in all the children of a run", _USE_THE_COMMAND)
STARTING_ROWS = Limit(500_000, "starting rows in a run", _USE_THE_COMMAND)
HISTORY_PLACES = Limit(5_000_000, "individuals, added up over all steps", _USE_THE_COMMAND)
MATRIX_STRATEGIES = Limit(1_500, "strategies in a full matrix")
DYNAMICS_TIME = Limit(100_000, "units of time in the dynamics")
SHARES = Limit(20_000_000, "shares (strategies × times)", "ask for fewer times")
BIRTHS = Limit(5_000_000, "individuals or births in a Moran process")
NFG_ALLOCATIONS = Limit(300, "allocations in a Gambit file", "use fewer units or battlefields")

UNPACKED_BYTES = Limit(FILE_BYTES.most, "bytes (10 MB) a file, unpacked")
ZIP_MEMBERS = Limit(2 * STRATEGIES.most, "files in a zip")
SHEET_COLUMNS = Limit(200, "columns in a sheet", _ONLY_THE_ENTRIES)
SHEET_CELLS = Limit(2_000_000, "cells in a sheet, empty ones included", _ONLY_THE_ENTRIES)
SHEET_TEXT = Limit(FILE_BYTES.most, "characters in a sheet", _ONLY_THE_ENTRIES)
WORKBOOK_MEMORY = Limit(256, "MB of memory to read a sheet", _ONLY_THE_ENTRIES)
WORKBOOK_SECONDS = Limit(20, "seconds to read a sheet", _ONLY_THE_ENTRIES)
LINK_CHARACTERS = Limit(8_000, "characters in a link")
NAME_CHARACTERS = Limit(40, "characters in a battlefield's name")
SLIDES = Limit(100, "slides in a lesson")
SNAPSHOT_CHARACTERS = Limit(500_000, "characters in a slide's picture")
ROUNDS = Limit(2_000, "rounds in a match")
RECORDED_GENERATIONS = Limit(3_000, "generations on the page")

ROOM_PLAYERS = Limit(2_000, "players in a room")
ROOM_ROUNDS = Limit(20, "rounds in a room")
PLAYER_NAME = Limit(30, "characters in a name")
