"""A class with its standings, worked out once for each way of showing it."""

from dataclasses import dataclass, replace
from functools import cached_property

from blotto_core.arena.standings import Standings, round_robin
from blotto_core.errors import counted
from blotto_core.formats.leaderboard import leaderboard_rows
from blotto_core.genetic.history import History, Step
from blotto_core.genetic.run import Run
from blotto_core.roster import Roster
from blotto_core.strategy import Strategy, mixture
from blotto_ui.session import remembered


@dataclass(frozen=True)
class Tournament:
    """The entries as they are to be shown: ranked one way, with names or without."""

    run: Roster
    standings: Standings
    by_score: bool
    hidden: bool

    @cached_property
    def names(self) -> list[str]:
        numbered = [f"entry {number}" for number in range(1, len(self.run.entries) + 1)]
        return numbered if self.hidden else self.run.names

    @property
    def as_shown(self) -> Run:
        renamed = (
            replace(e, name=name) for e, name in zip(self.run.entries, self.names, strict=True)
        )
        return Run(self.run.game, tuple(renamed))

    @cached_property
    def ranked(self) -> list[tuple[int, int]]:
        return self.standings.ranked(self.by_score)

    @cached_property
    def in_order(self) -> Step:
        entries = self.as_shown.entries
        return History.start(
            Roster(self.run.game, tuple(entries[n] for _, n in self.ranked))
        ).steps[0]

    @cached_property
    def crowd(self) -> Strategy:
        return mixture(self.run.strategies)

    @cached_property
    def rows(self) -> list[tuple[object, ...]]:
        return leaderboard_rows(self.names, self.run.strategies, self.standings, self.by_score)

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


def tournament_of(run: Roster, by_score: bool, hidden: bool) -> Tournament:
    standings = remembered("standings", run, lambda: round_robin(run.game, run.strategies))
    return remembered(
        "tournament", (run, by_score, hidden), lambda: Tournament(run, standings, by_score, hidden)
    )
