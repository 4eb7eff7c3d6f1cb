"""Sizes past which input is refused before any work is done."""

from typing import NamedTuple

from blotto_core.errors import BlottoError


class Limit(NamedTuple):
    most: int
    what: str

    @property
    def error(self) -> BlottoError:
        return BlottoError(f"past the limit of {self.most:,} {self.what}")

    def check(self, amount: int) -> None:
        if amount > self.most:
            raise self.error


BATTLEFIELDS = Limit(100, "battlefields")
UNITS = Limit(1_000_000, "units")
VALUE = Limit(1_000_000, "for a battlefield's value")
STRATEGIES = Limit(10_000, "strategies")
ALLOCATIONS = Limit(20_000, "distinct allocations in a population")
ROWS = Limit(5_000_000, "rows in a population, counting those about to be born")
OPERATIONS = Limit(10_000, "operations")
FILE_BYTES = Limit(10 * 2**20, "bytes (10 MB) a file")

# A history keeps every step, so it holds less than BlottoGA, which keeps only the last.
HISTORY_ROWS = Limit(2_000_000, "rows born in a run whose steps are all kept")
STARTING_ROWS = Limit(500_000, "starting rows in a run whose steps are all kept")
HISTORY_PLACES = Limit(5_000_000, "population places in a run whose steps are all kept")
MATRIX_STRATEGIES = Limit(1_500, "strategies in a full matrix")
DYNAMICS_TIME = Limit(100_000, "units of time in the dynamics")
SHARES = Limit(20_000_000, "shares, counting each strategy at each time")
BIRTHS = Limit(5_000_000, "individuals or births in a Moran process")
NFG_ALLOCATIONS = Limit(300, "allocations in a Gambit file")

UNPACKED_BYTES = Limit(FILE_BYTES.most, "bytes (10 MB) a file, unpacked")
ZIP_MEMBERS = Limit(2 * STRATEGIES.most, "files in a zip")
SHEET_COLUMNS = Limit(200, "columns in a sheet")
SHEET_CELLS = Limit(2_000_000, "cells in a sheet, counting the empty ones between")
SHEET_TEXT = Limit(FILE_BYTES.most, "characters in a sheet")
WORKBOOK_MEMORY = Limit(256, "MB of memory to read a sheet")
WORKBOOK_SECONDS = Limit(20, "seconds to read a sheet")
LINK_CHARACTERS = Limit(8_000, "characters in a link")
NAME_CHARACTERS = Limit(40, "characters in a battlefield's name")
SLIDES = Limit(100, "slides in a lesson")
SNAPSHOT_CHARACTERS = Limit(500_000, "characters in a slide's picture")
ROUNDS = Limit(2_000, "rounds in a match")
RECORDED_GENERATIONS = Limit(3_000, "generations on the page")

ROOM_PLAYERS = Limit(2_000, "players in a room")
ROOM_ROUNDS = Limit(20, "rounds in a room")
PLAYER_NAME = Limit(30, "characters in a name")
