"""How a population's shares move when winners spread. `__all__` is public; see docs/api.md."""

from blotto_core.dynamics.births import moran
from blotto_core.dynamics.flow import replicator
from blotto_core.dynamics.learning import fictitious_play

__all__ = ["fictitious_play", "moran", "replicator"]
