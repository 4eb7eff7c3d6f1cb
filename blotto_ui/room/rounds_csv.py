"""A room's rounds as one table: each round's leaderboard, with a number for every player."""

from collections.abc import Iterable

from blotto_core.formats.exports import format_csv
from blotto_core.formats.leaderboard import HEADINGS, leaderboard_rows
from blotto_ui.room.results import RoundResult


def rounds_csv(rounds: Iterable[RoundResult], hide_names: bool) -> str:
    rows: list[tuple[object, ...]] = [("round", "player", "kind", *HEADINGS)]
    for each in (each for each in rounds if each.players):
        names = [player.label(hide_names) for player in each.players]
        board = leaderboard_rows(names, each.strategies, each.standings, by_score=False)
        for entry, row in zip(each.places, board, strict=True):
            rows.append((each.number, each.players[entry].number, each.players[entry].kind, *row))
    return format_csv(rows)
