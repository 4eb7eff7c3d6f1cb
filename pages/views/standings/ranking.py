"""A roster with its standings, in one order."""

from dataclasses import dataclass
from functools import cached_property

from blotto_core.course_ga.history import History, Step
from blotto_core.errors import counted
from blotto_core.formats.leaderboard import leaderboard_rows
from blotto_core.roster import Roster
from blotto_core.strategy import Strategy, any_mixed, mixture
from blotto_core.tournament.standings import Standings, round_robin
from blotto_ui.figures.drawings.leaders import Place
from blotto_ui.state.cache import Cache


@dataclass(frozen=True)
class Ranking:
    roster: Roster
    standings: Standings
    by_score: bool

    @cached_property
    def names(self) -> list[str]:
        return self.roster.names

    @cached_property
    def ranked(self) -> list[tuple[int, int]]:
        return self.standings.ranked(self.by_score)

    @cached_property
    def in_order(self) -> Step:
        entries = self.roster.entries
        return History.start(
            Roster(self.roster.game, tuple(entries[n] for _, n in self.ranked))
        ).steps[0]

    @cached_property
    def crowd(self) -> Strategy:
        return mixture(self.roster.strategies)

    @cached_property
    def has_mixtures(self) -> bool:
        return any_mixed(self.roster.strategies)

    @cached_property
    def rows(self) -> list[tuple[object, ...]]:
        return leaderboard_rows(self.names, self.roster.strategies, self.standings, self.by_score)

    def places(self, most: int) -> list[Place]:
        entries = self.roster.entries
        return [
            Place(rank, entries[n].name, self.result(n), entries[n].strategy)
            for rank, n in self.ranked[:most]
        ]

    def result(self, entry: int) -> str:
        if self.by_score:
            return f"{self.standings.mean_scores[entry]:.2f} points"
        return f"{self.standings.win_rates[entry]:.1%}"

    @property
    def sentence(self) -> str:
        entry, sharing = self.ranked[0][1], sum(rank == 1 for rank, _ in self.ranked)
        winner = self.names[entry] + (
            f" and {sharing - 1:,} more lead" if sharing > 1 else " leads"
        )
        size = counted(len(self.ranked), "entry", "entries")
        return f"{winner} {size} with {self.result(entry)}."


def ranking_of(cache: Cache, roster: Roster, by_score: bool) -> Ranking:
    game, strategies = roster.game, roster.strategies
    standings = cache.get("standings", (game, strategies), lambda: round_robin(game, strategies))
    return cache.get("ranking", (roster, by_score), lambda: Ranking(roster, standings, by_score))
