"""A full genetic algorithm. The names in `__all__` are public; see docs/api.md."""

from blotto_core.evolve.loop import Generation, evolve
from blotto_core.evolve.operators import CROSSOVERS, MUTATIONS
from blotto_core.evolve.settings import PRESETS, Settings

__all__ = ["CROSSOVERS", "MUTATIONS", "PRESETS", "Generation", "Settings", "evolve"]
