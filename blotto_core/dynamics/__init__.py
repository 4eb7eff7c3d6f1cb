"""How a population's shares move when winners spread. `__all__` is public; see docs/api.md."""

from blotto_core.dynamics.fictitious_play import fictitious_play
from blotto_core.dynamics.moran_process import moran
from blotto_core.dynamics.replicator_dynamics import replicator

__all__ = ["fictitious_play", "moran", "replicator"]
