"""What an evolution is made of, and the presets."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from types import MappingProxyType

import numpy as np

from blotto_core.evolve.operators import CROSSOVERS, MUTATIONS, SELECTIONS
from blotto_core.solve.arguments import (
    bad_argument,
    checked_integer,
    checked_number,
    checked_objective,
)
from blotto_core.stored_ids import stored

FITNESSES = ("round-robin", "field", "ladder", "exploitability")
MOST_SIZE, MOST_ROWS, MOST_SEED = 200, 100, 2**53 - 1


@stored(
    "fitness objective size rows selection elite crossover crossover_rate mutations "
    "mutation_rate shake newcomers restart_after seed"
)
@dataclass(frozen=True, kw_only=True)
class Settings:
    """The defaults are the classic preset. docs/evolution.md explains each."""

    fitness: str = "round-robin"
    objective: str = "win"
    size: int = 20
    rows: int = 4
    selection: str = "roulette"
    elite: int = 1
    crossover: str = "alternating"
    crossover_rate: float = 1.0
    mutations: tuple[str, ...] = tuple(MUTATIONS)
    mutation_rate: float = 0.05
    shake: bool = False
    newcomers: int = 0
    restart_after: int = 0
    seed: int = 0

    def __post_init__(self) -> None:
        checked_objective(self.objective)
        _check_among("fitness", self.fitness, FITNESSES)
        _check_among("selection", self.selection, SELECTIONS)
        _check_among("crossover", self.crossover, CROSSOVERS)
        if isinstance(self.mutations, str) or not isinstance(self.mutations, Sequence):
            raise bad_argument("mutations", self.mutations, 'a tuple of names, such as ("move",)')
        for mutation in self.mutations:
            _check_among("a mutation", mutation, MUTATIONS)
        if not isinstance(self.shake, Integral | np.bool_) or self.shake not in (0, 1):
            raise bad_argument("shake", self.shake, "True or False")
        size = checked_integer("size", self.size, 2, MOST_SIZE)
        elite = checked_integer("elite", self.elite, 0, size - self.shake)
        checked = {
            "size": size,
            "elite": elite,
            "newcomers": checked_integer("newcomers", self.newcomers, 0, size - self.shake - elite),
            "rows": checked_integer("rows", self.rows, 1, MOST_ROWS),
            "restart_after": checked_integer("restart_after", self.restart_after, 0, 10**6),
            "seed": checked_integer("seed", self.seed, 0, MOST_SEED),
            "crossover_rate": checked_number("crossover_rate", self.crossover_rate, 1),
            "mutation_rate": checked_number("mutation_rate", self.mutation_rate, 1),
            "mutations": tuple(self.mutations),
            "shake": bool(self.shake),
        }
        # As plain types, so that settings made from NumPy's numbers or a list can be stored.
        for name, value in checked.items():
            object.__setattr__(self, name, value)


def _check_among(what: str, name: object, known: Collection[str]) -> None:
    if not isinstance(name, str) or name not in known:
        raise bad_argument(what, name, f"one of {', '.join(known)}")


_CLASSIC = Settings()
_SEARCHING = Settings(size=40, selection="tournament", crossover="uniform", mutation_rate=1.0)
_ONE_ROW = replace(_SEARCHING, rows=1, mutations=("move",), crossover_rate=0.3)

PRESETS: Mapping[str, Settings] = MappingProxyType(
    {
        "classic": _CLASSIC,
        "crossover alone": replace(_CLASSIC, mutation_rate=0.0),
        "shake the winner": replace(_CLASSIC, shake=True, mutation_rate=0.0),
        "random newcomers": replace(_CLASSIC, newcomers=19),
        "beat the field": replace(_ONE_ROW, fitness="field", elite=4, restart_after=40),
        "ladder": replace(_SEARCHING, fitness="ladder", rows=8, mutations=("move", "nudge")),
        "unbeatable": replace(
            _SEARCHING,
            fitness="exploitability",
            size=20,
            rows=20,
            selection="truncation",
            crossover_rate=0.5,
            shake=True,
        ),
    }
)
"""Ready settings by name. Change one with `dataclasses.replace`."""

POINTS = {
    "classic": "A few children mutate. New allocations appear, so the population keeps changing.",
    "crossover alone": "Without mutation, no new allocation appears. Soon all members are alike.",
    "shake the winner": "A copy of the best gets small changes to its weights, but no new rows.",
    "random newcomers": "The best stays and all others are random. Evolution should do better.",
    "beat the field": "The opponents never change, so one good allocation is enough to beat them.",
    "ladder": "A strategy that beats the opponent becomes part of it, so the opponent gets harder.",
    "unbeatable": "Strategies that are hard to exploit survive. They get close to an equilibrium.",
}
"""What each preset shows, in a sentence or two."""

PRESET_FOR_FITNESS = dict(
    zip(FITNESSES, ("classic", "beat the field", "ladder", "unbeatable"), strict=True)
)
