"""A tournament's standings as rows, best first."""

from collections.abc import Sequence

from blotto_core.strategy import Strategy
from blotto_core.tournament.standings import Standings

HEADINGS = ("rank", "name", "allocation", "wins", "losses", "ties", "win_rate", "mean_score")


def format_play(strategy: Strategy) -> str:
    """Such as 4 2 2 2, or for a mixed strategy 4 2 2 2 (0.667) | 5 5 0 0 (0.333)."""
    rows = [" ".join(map(str, allocation)) for allocation in strategy.allocations]
    if len(rows) == 1:
        return rows[0]
    return " | ".join(
        f"{row} ({p:.3g})" for row, p in zip(rows, strategy.probabilities, strict=True)
    )


def leaderboard_rows(
    names: Sequence[str], strategies: Sequence[Strategy], standings: Standings, by_score: bool
) -> list[tuple[object, ...]]:
    figures = (
        standings.wins,
        standings.losses,
        standings.ties,
        standings.win_rates,
        standings.mean_scores,
    )
    return [
        (
            rank,
            names[entry],
            format_play(strategies[entry]),
            *(each[entry].item() for each in figures),
        )
        for rank, entry in standings.ranked(by_score)
    ]
