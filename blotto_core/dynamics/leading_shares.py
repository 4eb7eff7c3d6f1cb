"""One of the dynamics, cut down to what a picture can show."""

from dataclasses import dataclass

import numpy as np

from blotto_core.dynamics.fictitious_play import fictitious_play
from blotto_core.dynamics.moran_process import moran
from blotto_core.dynamics.replicator_dynamics import replicator
from blotto_core.population import Population
from blotto_core.scoring import Floats
from blotto_core.stored_ids import stored

HEAD_START = 3
_INDIVIDUALS = 600
_MOST_SHOWN, _MOMENTS = 6, 400


@stored("times members shares")
@dataclass(frozen=True)
class LeadingShares:
    times: Floats
    members: tuple[int, ...]
    """Those with the largest shares on average, in the population's order."""
    shares: Floats
    """A row for each time, and a column for each of those members."""


def moran_size(strategies: int) -> int:
    """Enough individuals for a cycle to turn a few times before luck ends it."""
    return strategies * max(2, _INDIVIDUALS // strategies)


def leading_shares(
    population: Population, model: str, until: int, leader: int | None = None, seed: int = 0
) -> LeadingShares:
    """The largest shares over time. `leader` starts with HEAD_START times any other's share."""
    start = [HEAD_START if n == leader else 1 for n in range(len(population))]
    times = np.linspace(0, until, _MOMENTS + 1)
    if model == "moran":
        shares = moran(population, times, start, size=moran_size(len(start)), seed=seed)
    elif model == "fictitious play":
        shares = fictitious_play(population, times := np.unique(times.round()), start)
    else:
        shares = replicator(population, times, start)
    members = sorted(np.argsort(-shares.mean(axis=0), kind="stable")[:_MOST_SHOWN].tolist())
    return LeadingShares(times, tuple(members), shares[:, members])
