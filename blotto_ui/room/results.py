"""What a room's rounds come to: for the class, for one player, and over all of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from blotto_core.formats.exports import HEADINGS, format_csv, leaderboard_rows
from blotto_core.game import Allocation, Game, Objective
from blotto_core.pool import Pool
from blotto_core.population import TIE, tie_groups
from blotto_core.roster import Entry, Roster
from blotto_core.scoring import Floats, Ints, advantages, as_allocation, as_array, outcomes
from blotto_core.solve.listing import all_allocations, can_list
from blotto_core.solve.local_search import search_response
from blotto_core.solve.response import QUICKLY_LISTED_WORK, listing_work
from blotto_core.strategy import Strategy, any_mixed, mixture
from blotto_core.tournament.standings import Standings, round_robin
from blotto_ui.room.rules import Player, PlayerKind

_SHORTLIST = 200
_SEARCH_STARTS = 6


class BetterAllocation(NamedTuple):
    """What another allocation would have won against the same opponents."""

    allocation: Allocation
    win_rate: float


@dataclass(frozen=True, eq=False)
class RoundResult:
    """One round's entries. An entry is a position in `players` and `strategies`."""

    game: Game
    number: int
    players: tuple[Player, ...]
    strategies: tuple[Strategy, ...]
    damaged: tuple[Player, ...] = ()
    """Those whose stored entry cannot be read. They do not play in this round."""

    def roster(self, hide_names: bool = False) -> Roster:
        pairs = zip(self.players, self.strategies, strict=True)
        entries = (Entry(p.label(hide_names), s.rows, alias=p.label(True)) for p, s in pairs)
        return Roster(self.game, tuple(entries))

    @cached_property
    def entry_of(self) -> dict[int, int]:
        """By a player's number."""
        return {player.number: entry for entry, player in enumerate(self.players)}

    @cached_property
    def standings(self) -> Standings:
        return round_robin(self.game, self.strategies)

    @cached_property
    def places(self) -> dict[int, int]:
        """By entry, best first."""
        return {entry: rank for rank, entry in self.standings.ranked()} if self.players else {}

    @cached_property
    def entries_by_place(self) -> dict[int, list[int]]:
        """Best first. A place has several entries if they tie."""
        by_place = groupby(self.places, self.places.__getitem__)
        return {place: list(entries) for place, entries in by_place}

    @cached_property
    def class_only(self) -> "RoundResult":
        """As it would have been without the marked players."""
        kept = [n for n, player in enumerate(self.players) if player.kind != PlayerKind.MARKED]
        if len(kept) == len(self.players):
            return self
        players, strategies = (self.players[n] for n in kept), (self.strategies[n] for n in kept)
        return RoundResult(self.game, self.number, tuple(players), tuple(strategies))

    @cached_property
    def crowd(self) -> Strategy:
        return mixture(self.strategies)

    @cached_property
    def has_mixtures(self) -> bool:
        return any_mixed(self.strategies)

    @cached_property
    def _beats(self) -> NDArray[np.bool_]:
        blocks = Pool(self.game, self.strategies).advantage_blocks(self.strategies)
        return np.hstack([block > TIE for block in blocks])

    def beaten_by(self, entry: int) -> list[Player]:
        """The players whom this entry beats, best first."""
        beats = self._beats[entry].tolist()
        return [self.players[other] for other in self.places if beats[other]]

    @cached_property
    def _shortlist(self) -> tuple[Ints, Floats]:
        """Good answers to the whole round, with each one's gains summed over the entries."""
        game, crowd = self.game, self.crowd
        if can_list(game) and listing_work(game, len(crowd)) <= QUICKLY_LISTED_WORK:
            rows = all_allocations(game)
        else:
            found = search_response(game, crowd, seed=0, starts=_SEARCH_STARTS)
            rows = as_array([found, *crowd.allocations])
        gains = advantages(game, rows, crowd, Objective.WIN) * len(self.players)
        best = np.argsort(-gains, kind="stable")[:_SHORTLIST]
        return rows[best], gains[best]

    @cached_property
    def _best_swaps(self) -> tuple[Ints, Floats]:
        """For each entry, the shortlist's best against all the others, and its win rate."""
        rows, gains = self._shortlist
        played = as_array([strategy[0][0] for strategy in self.strategies])
        against_others = gains[:, None] - outcomes(self.game, rows, played) / 2
        rates = 0.5 + against_others.max(axis=0) / (len(self.players) - 1)
        return rows[against_others.argmax(axis=0)], rates

    def better_than(self, entry: int) -> BetterAllocation | None:
        """For an entry of one allocation. None says only that the shortlist has nothing better."""
        if len(self.players) == 1 or len(self.strategies[entry]) > 1:
            return None
        rows, rates = self._best_swaps
        if rates[entry] <= self.standings.win_rates[entry] + TIE:
            return None
        return BetterAllocation(as_allocation(rows[entry]), float(rates[entry]))


class Overall(NamedTuple):
    rank: int
    player: Player
    win_rate: float
    """The mean over all the rounds, in which one that was missed counts as lost."""
    places: tuple[int | None, ...]


def overall_standings(rounds: Sequence[RoundResult]) -> list[Overall]:
    """The standings over all the rounds, best first. Equal results share a rank."""
    # By number, as a player's name can change between rounds. The latest name is shown.
    players = list({player.number: player for each in rounds for player in each.players}.values())
    totals = np.zeros(len(players))
    places: list[list[int | None]] = [[] for _ in players]
    for each in rounds:
        for position, player in enumerate(players):
            entry = each.entry_of.get(player.number)
            places[position].append(None if entry is None else each.places[entry])
            totals[position] += 0 if entry is None else each.standings.win_rates[entry]
    ranked: list[Overall] = []
    for group in tie_groups(totals):
        rank = len(ranked) + 1
        ranked += [
            Overall(rank, players[n], float(totals[n]) / len(rounds), tuple(places[n]))
            for n in group
        ]
    return ranked


def changed_entries(before: RoundResult, after: RoundResult) -> tuple[int, int]:
    """Of those who played both rounds: how many changed their entry, and how many there are."""
    changes = [
        before.strategies[before.entry_of[number]] != after.strategies[entry]
        for number, entry in after.entry_of.items()
        if number in before.entry_of
    ]
    return sum(changes), len(changes)


def rounds_csv(rounds: Iterable[RoundResult], hide_names: bool) -> str:
    """Every round's leaderboard, as one table."""
    rows: list[tuple[object, ...]] = [("round", "player", "kind", *HEADINGS)]
    for each in (each for each in rounds if each.players):
        names = [player.label(hide_names) for player in each.players]
        board = leaderboard_rows(names, each.strategies, each.standings, by_score=False)
        for entry, row in zip(each.places, board, strict=True):
            rows.append((each.number, each.players[entry].number, each.players[entry].kind, *row))
    return format_csv(rows)
