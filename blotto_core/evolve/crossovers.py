"""Ways to make two children of two parents."""

from collections.abc import Callable
from random import Random

from blotto_core.course_ga.crossover import crossover
from blotto_core.evolve.genes import on_budget
from blotto_core.strategy import Strategy, from_legal_rows

Mask = Callable[[int, Random], list[bool]]
"""For each gene, whether the first child takes it from the second parent."""


def alternating(genes: int, rng: Random) -> list[bool]:
    return [gene % 2 == 1 for gene in range(genes)]


def one_point(genes: int, rng: Random) -> list[bool]:
    cut = rng.randint(1, max(genes - 1, 1))
    return [gene >= cut for gene in range(genes)]


def uniform(genes: int, rng: Random) -> list[bool]:
    return [rng.random() < 0.5 for _ in range(genes)]


CROSSOVERS: dict[str, Mask] = {
    "alternating": alternating,
    "one-point": one_point,
    "uniform": uniform,
}


def recombine(first: Strategy, second: Strategy, mask: Mask, rng: Random) -> list[Strategy]:
    parents = first, second
    if len(first) == len(second) == 1:
        swaps = mask(first.battlefields, rng)
        mixes = (
            [parents[swap ^ child][0][0][n] for n, swap in enumerate(swaps)] for child in (0, 1)
        )
        return [
            from_legal_rows([(on_budget(counts, first.units, rng), parent[0][1])])
            for counts, parent in zip(mixes, parents, strict=True)
        ]
    if mask is alternating:
        return list(crossover(first, second))
    # Rows are lined up by allocation, so what both parents play, both children play.
    weights = dict(first.rows), dict(second.rows)
    allocations = sorted(weights[0] | weights[1])
    genes = list(zip(allocations, mask(len(allocations), rng), strict=True))
    children = []
    for child in (0, 1):
        rows = [(a, weight) for a, swap in genes if (weight := weights[swap ^ child].get(a))]
        children.append(from_legal_rows(rows) if rows else parents[child])
    return children
