"""What an evolution is made of, and the presets."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from types import MappingProxyType

from blotto_core.errors import BlottoError
from blotto_core.evolve.operators import CROSSOVERS, MUTATIONS, SELECTIONS
from blotto_core.game import Objective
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
        Objective(self.objective)
        _check_among("fitness", self.fitness, FITNESSES)
        _check_among("selection", self.selection, SELECTIONS)
        _check_among("crossover", self.crossover, CROSSOVERS)
        for mutation in self.mutations:
            _check_among("mutation", mutation, MUTATIONS)
        for name, least, most in (
            ("size", 2, MOST_SIZE),
            ("rows", 1, MOST_ROWS),
            ("elite", 0, self.size - self.shake),
            ("newcomers", 0, self.size - self.shake - self.elite),
            ("crossover_rate", 0, 1),
            ("mutation_rate", 0, 1),
            ("restart_after", 0, 10**6),
            ("seed", 0, MOST_SEED),
        ):
            if not least <= getattr(self, name) <= most:
                raise BlottoError(f"{name} is {getattr(self, name)}; expected {least} to {most}")


def _check_among(what: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        raise BlottoError(f"{name!r} is no {what}; expected one of {', '.join(known)}")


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
    "classic": "Rare mutations feed crossover new allocations, so the population keeps moving.",
    "crossover alone": "With no mutation nothing new appears, and the population stalls as clones.",
    "shake the winner": "Jiggling the best one's weights tunes a mixture but adds no allocation.",
    "random newcomers": "No breeding, only luck: the yardstick that evolution has to beat.",
    "beat the field": "Against opponents who never adapt, one allocation is all that it takes.",
    "ladder": "Each champion joins the opponent, so every rung is harder than the last.",
    "unbeatable": "Selecting for low exploitability grows a wide mixture, near the equilibrium.",
}

PRESET_FOR_FITNESS = dict(
    zip(FITNESSES, ("classic", "beat the field", "ladder", "unbeatable"), strict=True)
)
