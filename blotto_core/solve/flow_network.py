"""A side's allocations as paths through a network, and its mixed strategies as flows.

A node is (battlefield, units used so far), and an edge spends some units on that battlefield.
A level is one (battlefield, unit count). The flow through a level is that count's probability.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from blotto_core.errors import BlottoError
from blotto_core.game import Game
from blotto_core.scoring import Floats, Ints

MOST_EDGES = 250_000
_MOST_COUNTS = 3_000
_NEGLIGIBLE = 1e-16


class _Edges(NamedTuple):
    battlefield: Ints
    used: Ints
    spent: Ints


def _edges(game: Game, caps: Ints) -> _Edges:
    layers: list[Ints] = []
    for battlefield, cap in enumerate(caps):
        lowest, highest = (
            max(0, game.units - caps[battlefield:].sum()),
            min(game.units, caps[:battlefield].sum()),
        )
        if caps.sum() > _MOST_COUNTS or sum(layer.shape[1] for layer in layers) > MOST_EDGES:
            raise BlottoError(
                f"this game is out of reach of the solver, whose network is limited to "
                f"{MOST_EDGES:,} edges and {_MOST_COUNTS:,} unit counts. Try fewer units"
            )
        used, count = np.mgrid[lowest : highest + 1, : cap + 1]
        fits = (used + count <= game.units) & (
            used + count + caps[battlefield + 1 :].sum() >= game.units
        )
        layers.append(np.stack([np.full(fits.sum(), battlefield), used[fits], count[fits]]))
    return _Edges(*np.hstack(layers))


def _runs(labels: Ints) -> list[slice]:
    """Where each run of equal labels lies."""
    ends = [0, *(np.flatnonzero(np.diff(labels)) + 1).tolist(), len(labels)]
    return [slice(*pair) for pair in pairwise(ends)]


class FlowNetwork:
    """The network of allocations that stay within a cap on each battlefield."""

    def __init__(self, game: Game, caps: Ints) -> None:
        battlefield, used, self.spent = _edges(game, caps)
        self.caps, self.size, each = caps, len(used), np.arange(len(used))
        tails = battlefield * (game.units + 1) + used
        heads = tails + game.units + 1 + self.spent
        nodes, ends = np.unique(np.append(tails, heads), return_inverse=True)
        self.tails, self.heads = np.split(ends, 2)
        self.edge_layers, self.node_layers = (
            _runs(battlefield),
            _runs(nodes[:-1] // (game.units + 1)),
        )
        signs = np.repeat([1.0, -1.0], self.size)
        # The sink's row is implied by the others, and its potential is 0.
        self.incidence = sparse.csr_array((signs, (ends, np.tile(each, 2))))[:-1]
        self.first_levels = np.append(0, np.cumsum(caps + 1))
        self.level_of = sparse.csr_array(
            (np.ones(self.size), (self.first_levels[battlefield] + self.spent, each)),
            (self.first_levels[-1], self.size),
        )

    def paths(self, flow: Floats, samples: int = 0) -> tuple[Ints, Floats]:
        """A positive flow as allocations and their chances, or so many even samples of them.

        At each node, the paths that arrive and the edges that leave are laid along one line, and
        each overlap of a path with an edge becomes a longer path.
        """
        nodes, chances, trail = np.zeros(1, int), np.ones(1), []
        for layer in self.edge_layers:
            tails, order = self.tails[layer], np.argsort(nodes, kind="stable")
            arriving = np.bincount(nodes, chances, tails[-1] + 1)[tails]
            edge_ends = np.cumsum(arriving * flow[layer] / np.bincount(tails, flow[layer])[tails])
            path_ends = np.cumsum(chances[order])
            cuts = np.union1d(path_ends, edge_ends)
            path = order[np.searchsorted(path_ends[:-1], cuts)]
            edge = layer.start + np.searchsorted(edge_ends[:-1], cuts)
            chances = np.diff(cuts, prepend=0)
            # Rounding leaves slivers in which a path meets another node's edge.
            kept = (chances > _NEGLIGIBLE) & (nodes[path] == self.tails[edge])
            nodes, chances = self.heads[edge[kept]], chances[kept]
            trail.append((path[kept], edge[kept]))
        chosen = np.arange(len(chances))
        if samples:
            marks = (np.arange(samples) + 0.5) / samples * chances.sum()
            chosen, hits = np.unique(np.searchsorted(chances.cumsum(), marks), return_counts=True)
            chances = hits / samples
        counts = np.empty((len(chosen), len(trail)), np.int32)
        for column, (path, edge) in zip(counts.T[::-1], reversed(trail), strict=True):
            column[:], chosen = self.spent[edge[chosen]], path[chosen]
        return counts, chances
