"""Equilibria for score and lottery as a flow LP (Behnezhad et al., AAAI 2017).

A path through the nodes (battlefield, units used) is an allocation, so a unit of flow is a mixed
strategy. The opponent's best response is a longest path, bounded by potentials on the same nodes.
Each battlefield is capped near twice its fair share, and the caps rise until the uncapped best
response certifies the result.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import nnls

from blotto_core.errors import BlottoError
from blotto_core.game import Allocation, Game, Objective, Sides
from blotto_core.scoring import Floats, Ints, as_allocation, lead
from blotto_core.solve.estimate import Estimate, responses
from blotto_core.solve.matrix_game import ACCURACY, load_piqp, tightened
from blotto_core.strategy import Strategy, from_legal_rows

MOST_EDGES = 250_000
_MOST_COUNTS = 3_000
_FIRST_CAP, _CAP_GROWTH = 2.1, 1.5
_NEGLIGIBLE = 1e-13
_FAILED = "rounding error made the solver fail. Try smaller battlefield values or fewer units"
_BUNDLES_PER_COUNT = 4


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


class _Network:
    """One side's edges, and the matrices that tie them to their nodes and their unit counts."""

    def __init__(self, game: Game, caps: Ints) -> None:
        self.caps, self.edges = caps, _edges(game, caps)
        battlefield, used, spent = self.edges
        self.size, each = len(battlefield), np.arange(len(battlefield))
        tails = battlefield * (game.units + 1) + used
        _, ends = np.unique(np.append(tails, tails + game.units + 1 + spent), return_inverse=True)
        signs = np.repeat([1.0, -1.0], self.size)
        # The sink's row is implied by the others, and its potential is 0.
        self.incidence = sparse.csr_array((signs, (ends, np.tile(each, 2))))[:-1]
        offsets = np.append(0, np.cumsum(caps + 1))
        self.nodes, self.levels = self.incidence.shape[0], int(offsets[-1])
        self.level_of = sparse.csr_array(
            (np.ones(self.size), (offsets[battlefield] + spent, each)), (self.levels, self.size)
        )


def _solve_flows(
    values: tuple[int, ...], objective: Objective, own: _Network, other: _Network
) -> tuple[Floats, Floats]:
    """Our flow and the opponent's, which is the prices of the limits on its potentials.

    The variables are our flow, its marginals, the gain of each opposing count, and the potentials.
    """
    piqp = load_piqp("finding this equilibrium")
    payoffs = sparse.block_diag(
        [
            value
            / max(values)
            * lead(np.arange(theirs + 1)[:, None], np.arange(ours + 1), objective)
            for value, theirs, ours in zip(values, other.caps, own.caps, strict=True)
        ]
    )
    equal = sparse.block_array(
        [
            [own.incidence, None, None, sparse.csr_array((own.nodes, other.nodes))],
            [own.level_of, -sparse.eye_array(own.levels), None, None],
            [None, payoffs, -sparse.eye_array(other.levels), None],
        ]
    )
    unused = sparse.csr_array((other.size, own.size + own.levels))
    below = sparse.hstack([unused, other.level_of.T, -other.incidence.T])
    height, width = equal.shape
    cost, supply, lower = np.zeros(width), np.zeros(height), np.full(width, -np.inf)
    cost[-other.nodes], supply[0], lower[: own.size] = 1, 1, 0
    # Payoffs are scaled to 1 but the tolerance is in points, so large values need more digits.
    solver = tightened(piqp.SparseSolver(), min(ACCURACY, 1e-8 / max(values)))
    hessian, equal, below = map(sparse.csc_matrix, ((width, width), equal, below))
    solver.setup(hessian, cost, equal, supply, below, None, np.zeros(other.size), lower, None)
    status = solver.solve()
    flows = np.array(solver.result.x[: own.size]), np.array(solver.result.z_u)
    # A solve that stops just short of this accuracy is often good enough; the certificate decides.
    ended = status in (piqp.PIQP_SOLVED, piqp.PIQP_MAX_ITER_REACHED)
    if not ended or not np.isfinite(np.concatenate(flows)).all():
        raise BlottoError(_FAILED)
    return flows


def _paths(edges: _Edges, flow: Floats, battlefields: int) -> dict[Allocation, float]:
    """The flow as allocations: follow the widest edges, take out what fits, and repeat."""
    exits: dict[tuple[int, int], dict[int, float]] = {}
    for battlefield, used, count, amount in zip(
        *(each.tolist() for each in (*edges, flow)), strict=True
    ):
        if amount > _NEGLIGIBLE:
            exits.setdefault((battlefield, used), {})[count] = amount
    paths: dict[Allocation, float] = {}
    while exits.get((0, 0)):
        route: list[tuple[dict[int, float], int]] = []
        used = 0
        while len(route) < battlefields and (ways := exits.get((len(route), used))):
            route.append((ways, max(ways, key=ways.__getitem__)))
            used += route[-1][1]
        if len(route) < battlefields:
            # Rounding left a dead end.
            del route[-1][0][route[-1][1]]
            continue
        amount = min(ways[count] for ways, count in route)
        paths[tuple(count for _, count in route)] = amount
        for ways, count in route:
            ways[count] -= amount
            if ways[count] <= _NEGLIGIBLE:
                del ways[count]
    return paths


def _fewer_paths(paths: dict[Allocation, float], caps: Ints) -> dict[Allocation, float]:
    """Only the marginals matter, so about as many paths as there are counts will do.

    Paths are bundled, and a non-negative fit with the same marginals keeps few of the bundles.
    """
    counts, weights = np.array(list(paths)), np.array(list(paths.values()))
    offsets = np.append(0, np.cumsum(caps + 1))
    while True:
        bundles = min(len(weights), _BUNDLES_PER_COUNT * int(offsets[-1]))
        bundle_of = np.arange(len(weights)) * bundles // len(weights)
        shares = weights / np.bincount(bundle_of, weights)[bundle_of]
        uses = np.zeros((offsets[-1], bundles))
        np.add.at(uses, (counts + offsets[:-1], bundle_of[:, None]), shares[:, None])
        try:
            kept, _ = nnls(uses, uses @ np.bincount(bundle_of, weights))
        except RuntimeError:
            break
        singly, weights = bundles == len(weights), kept[bundle_of] * shares
        counts, weights = counts[weights > 0], weights[weights > 0]
        if singly:
            break
    return dict(zip(map(as_allocation, counts), weights.tolist(), strict=True))


def _flow_strategy(network: _Network, flow: Floats) -> Strategy:
    if not (paths := _paths(network.edges, flow, len(network.caps))):
        raise BlottoError(_FAILED)
    return from_legal_rows(_fewer_paths(paths, network.caps).items())


def flow_estimates(sides: Sides, objective: Objective) -> Iterator[Estimate]:
    """An estimate for each set of caps. The first is usually the equilibrium."""
    values, factor = sides[0].values, _FIRST_CAP
    # The weaker side matches the stronger on the battlefields that it fights for.
    shares = max(side.units for side in sides) * np.array(values) / sum(values)
    while True:
        caps = np.ceil(factor * shares).astype(int) + 1
        networks = [_Network(side, np.minimum(side.units, caps)) for side in sides]
        flows = _solve_flows(values, objective, networks[0], networks[-1])
        strategies = tuple(map(_flow_strategy, networks, flows))
        best = responses(sides, strategies, objective)
        yield Estimate(strategies, tuple(each.exploitability for each in best))
        if all((np.array(each.allocation) <= caps).all() for each in best):
            # The caps are not what is wrong, so raising them would not help.
            return
        factor *= _CAP_GROWTH
