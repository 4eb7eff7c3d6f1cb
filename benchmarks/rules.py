"""Ranking under a course's rules, beside the same under the published ones."""

import random
import statistics
import timeit
from collections.abc import Iterator

from benchmarks.measure import Row
from blotto_core import Game, Strategy
from blotto_core.game import random_allocation
from blotto_core.tournament.standings import round_robin

PLAIN = Game(range(1, 11), 100)


def rows() -> Iterator[Row]:
    rng = random.Random(0)
    entries = [Strategy.pure(random_allocation(PLAIN, rng)) for _ in range(2_000)]

    def seconds(game: Game) -> float:
        return statistics.median(
            timeit.repeat(lambda: round_robin(game, entries), number=1, repeat=9)
        )

    for rule in {"streak": 3}, {"first_to": 20}, {"lead": 2, "ties": "nobody"}:
        ours, plain = seconds(Game(PLAIN.values, PLAIN.units, rule=rule)), seconds(PLAIN)
        measured = f"{ours:.3f} s: {ours / plain:.1f}x"
        yield Row(
            f"ranking 2,000 entries, {rule}",
            measured,
            f"plain: {plain:.3f} s",
            "5x",
            ours <= 5 * plain,
        )
