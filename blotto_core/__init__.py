"""Colonel Blotto games, strategies and the course's genetic algorithm.

The names in `__all__` are the public API, described in docs/api.md. The rest may change.
"""

from blotto_core.course_ga.crossover import crossover
from blotto_core.course_ga.engine import run
from blotto_core.errors import BlottoError
from blotto_core.formats.population_text import format_population
from blotto_core.formats.strategy_file import format_strategy, read_strategy
from blotto_core.game import Game
from blotto_core.population import Population
from blotto_core.scoring import expected_payoff, expected_wins
from blotto_core.strategy import Strategy

__all__ = [
    "BlottoError",
    "Game",
    "Population",
    "Strategy",
    "crossover",
    "expected_payoff",
    "expected_wins",
    "format_population",
    "format_strategy",
    "read_strategy",
    "run",
]
