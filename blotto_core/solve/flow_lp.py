"""Equilibria for score and lottery as a flow LP (Behnezhad et al., AAAI 2017).

Each side sends a unit of flow through its network. Its best response is a longest path, bounded by
potentials on the nodes. At an equilibrium, an edge with flow has no slack under that bound.
Mehrotra's interior point method (SIAM J. Optim., 1992) finds it, one battlefield's block at a time.

Each battlefield is capped near twice its fair share, and the caps rise until the uncapped best
response certifies the result.
"""

from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np
from scipy import linalg, sparse

from blotto_core.game import Objective, Sides
from blotto_core.scoring import Floats, Ints, lead
from blotto_core.solve.estimate import Estimates, Work, as_strategy, measured
from blotto_core.solve.flow_network import FlowNetwork
from blotto_core.strategy import Strategy

_FIRST_CAP, _CAP_GROWTH = 2.1, 1.5
_MOST_STEPS, _MOST_STALLED = 150, 8
_AIM_IN_POINTS = 1e-9
_TO_THE_BOUNDARY = 0.99
_SAMPLED_ROWS, _STEPS_PER_SAMPLE = 5_000, 3
_SMALLEST_PIVOT = 1e-11
# Near the end Newton's equations are almost singular, most of all where values differ widely.
# A proximal term keeps them solvable, and iterative refinement wins back the digits lost.
_DAMPING, _REFINEMENTS, _REFINE_BELOW = 1e-11, 2, 1e-3

_Vectors = tuple[Floats, Floats, Floats]


class _Side:
    """One side's flow, slacks and potentials, and its part of Newton's equations."""

    def __init__(self, network: FlowNetwork) -> None:
        self.network = network
        sizes = [layer.stop - layer.start for layer in network.edge_layers]
        self.flow, self.slack = np.repeat(1 / np.array(sizes), sizes), np.ones(network.size)
        self.potentials = np.zeros(network.incidence.shape[0])

    def measure(self, gains: Floats) -> float:
        """How far the side is from a best response, given what each of its levels gains."""
        incidence = self.network.incidence
        self.unmet = np.eye(1, len(self.potentials))[0] - incidence @ self.flow
        self.slack_unmet = self.potentials @ incidence - gains @ self.network.level_of - self.slack
        return float(
            (self.flow * self.slack).sum() + abs(self.unmet).sum() + abs(self.slack_unmet).max()
        )

    def factorise(self) -> Work[Floats]:
        """Returns the matrix of how the levels' flows respond to a change in their gains."""
        network, self.ratios = self.network, self.flow / (self.slack + _DAMPING * self.flow)
        weighted = network.incidence @ sparse.diags_array(self.ratios)
        laplacian, coupling = weighted @ network.incidence.T, weighted @ network.level_of.T
        leaving = np.bincount(network.tails, self.ratios)
        response = np.diag(network.level_of @ self.ratios)
        self.factors: list[tuple[slice, Floats, Floats]] = []
        before, factor, solved = slice(0, 0), np.zeros((0, 0)), np.zeros((0, 0))
        for layer, width in zip(network.node_layers, network.first_levels[1:], strict=True):
            yield
            link = _forward(factor, laplacian[before, layer].toarray())
            # Each row must sum to what leaves its node. Subtracting would lose that to rounding.
            block = -_product(link.T, link)
            np.fill_diagonal(block, 0)
            np.fill_diagonal(block, (leaving[layer] - block.sum(axis=1)) * (1 + 1e-15))
            factor = linalg.cholesky(block, lower=True, check_finite=False)
            columns = coupling[layer, :width].toarray()
            columns[:, : solved.shape[1]] -= _product(link.T, solved)
            before, solved = layer, _forward(factor, columns)
            response[:width, :width] -= _product(solved.T, solved)
            self.factors.append((layer, factor, link))
        return response

    def change(self, errors: _Vectors, gains: Floats) -> _Vectors:
        """The step in flow, slack and potentials, if the levels' gains change by `gains`.

        `errors` is what the step should add to flow × slack, to each node's outflow, and to slack.
        """
        incidence, (products, unmet, slack) = self.network.incidence, errors
        slack = slack - gains @ self.network.level_of
        pull = products * self.ratios / self.flow
        potentials, part = incidence @ (pull - self.ratios * slack) - unmet, np.zeros(0)
        for layer, factor, link in self.factors:
            potentials[layer] = part = _forward(factor, potentials[layer] - _product(link.T, part))
        later: Floats | float = 0.0
        for layer, factor, link in reversed(self.factors):
            potentials[layer] = _forward(factor, potentials[layer] - later, transposed=True)
            later = _product(link, potentials[layer])
        slack += potentials @ incidence
        flow = pull - self.ratios * slack
        return flow, slack + _DAMPING * flow, potentials

    def errors_after(self, errors: _Vectors, change: _Vectors, gains: Floats) -> _Vectors:
        """What rounding left of the errors that this change was meant to remove."""
        network, (flow, slack, potentials) = self.network, change
        due = potentials @ network.incidence - gains @ network.level_of + _DAMPING * flow
        return (
            errors[0] - self.slack * flow - self.flow * slack,
            errors[1] - network.incidence @ flow,
            errors[2] + due - slack,
        )


def _product(matrix: Floats, right: Floats) -> Floats:
    """`matrix @ right`, without NumPy's BLAS: its threads would fight with those of SciPy's."""
    if right.ndim == 1 or not matrix.size:
        return np.asarray(np.einsum("ij,j...->i...", matrix, right))
    return np.asarray(linalg.blas.dgemm(1.0, matrix.T, right, trans_a=True))


def _forward(factor: Floats, right: Floats, transposed: bool = False) -> Floats:
    """Solve with a lower triangular factor."""
    solved = linalg.solve_triangular(factor, right, int(transposed), lower=True, check_finite=False)
    return np.asarray(solved)


def _payoffs(values: Sequence[int], objective: Objective, own: Ints, other: Ints) -> Floats:
    """What each of our levels gains against each of theirs, scaled into ±1."""
    blocks = (
        value / max(values) * lead(np.arange(ours + 1)[:, None], np.arange(theirs + 1), objective)
        for value, ours, theirs in zip(values, own, other, strict=True)
    )
    return np.asarray(linalg.block_diag(*blocks))


class _NewtonSystem:
    """The sides' equations, joined by what each side's levels gain against the other's."""

    def __init__(
        self, sides: Sequence[_Side], payoffs: Sequence[Floats], responses: Sequence[Floats]
    ) -> None:
        self.sides, self.payoffs = sides, payoffs
        reactions = linalg.block_diag(*map(_product, responses, payoffs))
        # Each side reacts to the other, so two sides' blocks lie off the diagonal.
        joined = np.eye(len(reactions)) - np.roll(reactions, len(payoffs[0]), axis=1)
        self.factors = linalg.lapack.dgetrf(joined)[:2]

    def _solved(self, errors: Sequence[_Vectors]) -> list[_Vectors]:
        parts = list(zip(self.sides, errors, self.payoffs, strict=True))
        alone = [s.network.level_of @ s.change(e, np.zeros(len(table)))[0] for s, e, table in parts]
        joined = linalg.lu_solve(self.factors, np.concatenate(alone), check_finite=False)
        levels = np.split(joined, [len(alone[0])])[: len(parts)]
        facing = zip(parts, reversed(levels), strict=True)
        return [
            side.change(error, _product(table, other)) for (side, error, table), other in facing
        ]

    def changes(self, products: Sequence[Floats], refinements: int) -> tuple[list[_Vectors], float]:
        """Each side's step towards these values of flow × slack, and how much of it is safe."""
        errors = [
            (aim - side.flow * side.slack, side.unmet, side.slack_unmet)
            for side, aim in zip(self.sides, products, strict=True)
        ]
        changes = self._solved(errors)
        for _ in range(refinements):
            gains = _gains(self.sides, self.payoffs, [flow for flow, _, _ in changes])
            left = list(map(_Side.errors_after, self.sides, errors, changes, gains))
            pairs = zip(changes, self._solved(left), strict=True)
            changes = [(old[0] + new[0], old[1] + new[1], old[2] + new[2]) for old, new in pairs]
        shrinking = [
            max((-flow / side.flow).max(), (-slack / side.slack).max())
            for side, (flow, slack, _) in zip(self.sides, changes, strict=True)
        ]
        return changes, 1 / max(1, *shrinking)


def _gains(
    sides: Sequence[_Side], payoffs: Sequence[Floats], flows: Sequence[Floats]
) -> list[Floats]:
    """What each side's levels gain against the other side's flow."""
    levels = [side.network.level_of @ flow for side, flow in zip(sides, flows, strict=True)]
    return list(map(_product, payoffs, reversed(levels)))


def _newton_step(sides: Sequence[_Side], payoffs: Sequence[Floats]) -> Work[None]:
    """One predictor-corrector step of every side at once."""
    responses = []
    for side in sides:
        responses.append((yield from side.factorise()))
    system = _NewtonSystem(sides, payoffs, responses)
    yield
    gap = sum((side.flow * side.slack).sum() for side in sides)
    refinements = _REFINEMENTS if gap < _REFINE_BELOW else 0
    changes, step = system.changes([np.zeros(side.network.size) for side in sides], 0)
    reached = sum(
        ((side.flow + step * flow) * (side.slack + step * slack)).sum()
        for side, (flow, slack, _) in zip(sides, changes, strict=True)
    )
    centre = (reached / gap) ** 2 * gap / sum(side.network.size for side in sides)
    aims = [centre - step * flow * slack for flow, slack, _ in changes]
    changes, step = system.changes(aims, refinements)
    if not all(np.isfinite(flow).all() for flow, _, _ in changes):
        raise np.linalg.LinAlgError
    for side, change in zip(sides, changes, strict=True):
        flow, slack, potentials = (_TO_THE_BOUNDARY * step * each for each in change)
        side.flow, side.slack = side.flow + flow, side.slack + slack
        side.potentials += potentials


def _flows(
    values: Sequence[int], objective: Objective, networks: Sequence[FlowNetwork]
) -> Iterator[list[Floats] | None]:
    """Each side's flow whenever it improves, and None while work goes on."""
    sides = [_Side(network) for network in networks]
    facing = zip(networks, reversed(networks), strict=True)
    payoffs = [_payoffs(values, objective, own.caps, other.caps) for own, other in facing]
    least, stalled = np.inf, 0
    for _ in range(_MOST_STEPS):
        error = sum(map(_Side.measure, sides, _gains(sides, payoffs, [s.flow for s in sides])))
        stalled += 1
        if error < least:
            least, stalled = error, 0
            yield [side.flow for side in sides]
        if least * max(values) < _AIM_IN_POINTS or stalled > _MOST_STALLED:
            return
        try:
            yield from _newton_step(sides, payoffs)
        except np.linalg.LinAlgError:
            # Rounding error has taken over. The certificate decides whether the best flow will do.
            return


def _reweighted(columns: Floats, weights: Floats) -> Work[Floats]:
    """Weights with the same `columns @ weights`, of which no more than its rank are above 0.

    This is Carathéodory's construction: move along a null vector until a weight reaches 0.
    """
    triangle, order = linalg.qr(columns, mode="r", pivoting=True)
    rank = int((abs(triangle.diagonal()) > _SMALLEST_PIVOT).sum())
    yield
    table = linalg.solve_triangular(triangle[:rank, :rank], triangle[:rank, rank:])
    table, basis, weights = np.asfortranarray(table), order[:rank], weights.copy()
    for number, entering in enumerate(order[rank:]):
        column, rest = table[:, number], table[:, number + 1 :]
        room = np.full(rank, np.inf)
        np.divide(weights[basis], -column, out=room, where=column < -_SMALLEST_PIVOT)
        row = room.argmin()
        step = min(room[row], weights[entering])
        weights[basis] = np.maximum(weights[basis] + step * column, 0)
        weights[entering] -= step
        if weights[entering] > 0:
            yield
            weights[basis[row]], basis[row] = 0, entering
            if rest.size:
                pivots = rest[row] / column[row]
                linalg.blas.dger(-1.0, column, pivots, a=rest, overwrite_a=True)
                rest[row] = pivots
    return weights


def _fewest_rows(network: FlowNetwork, flow: Floats) -> Work[Strategy]:
    """Only the levels' flows matter, so about as many paths as there are levels will do.

    Paths are bundled, and reweighting the bundles drops half of them each time.
    """
    counts, chances = network.paths(flow)
    levels = int(network.first_levels[-1])
    while True:
        bundles = min(len(chances), 2 * levels)
        bundle_of = np.arange(len(chances)) * bundles // len(chances)
        totals = np.bincount(bundle_of, chances).astype(float)
        shares, uses = chances / totals[bundle_of], np.zeros((levels, bundles))
        np.add.at(uses, (counts + network.first_levels[:-1], bundle_of[:, None]), shares[:, None])
        singly, totals = bundles == len(chances), (yield from _reweighted(uses, totals))
        chances = totals[bundle_of] * shares
        counts, chances = counts[chances > 0], chances[chances > 0]
        if singly:
            return as_strategy(counts, chances)


def flow_estimates(sides: Sides, objective: Objective) -> Estimates:
    """Samples of the flows as they improve, and an exact estimate for each set of caps."""
    values = sides[0].values
    # The weaker side matches the stronger on the battlefields that it fights for.
    shares = max(side.units for side in sides) * np.array(values) / sum(values)
    caps = np.ceil(_FIRST_CAP * shares).astype(int) + 1
    while True:
        networks = [FlowNetwork(side, np.minimum(side.units, caps)) for side in sides]
        last: list[tuple[FlowNetwork, Floats]] = []
        steps = count()
        for flows in _flows(values, objective, networks):
            if flows:
                last = list(zip(networks, flows, strict=True))
            if flows and next(steps) % _STEPS_PER_SAMPLE == 0:
                samples = [as_strategy(*each.paths(flow, _SAMPLED_ROWS)) for each, flow in last]
                yield measured(sides, samples, objective)[0]
            else:
                yield None
        strategies = []
        for network, flow in last:
            strategies.append((yield from _fewest_rows(network, flow)))
        estimate, best = measured(sides, strategies, objective)
        yield estimate
        if ((wanted := np.max(best, axis=0)) <= caps).all():
            # The caps are not what is wrong, so raising them would not help.
            return
        caps = np.maximum(np.ceil(_CAP_GROWTH * caps).astype(int), np.minimum(wanted, 4 * caps))
