"""The rules written the slow way, in exact fractions, sharing no code with the product.

A strategy here is a dict from allocation to weight.
"""

import math
from collections import Counter
from fractions import Fraction
from functools import lru_cache
from itertools import product

HALF = Fraction(1, 2)


def points(values, own, other):
    halves = (
        value * (2 if a > b else 1 if a == b else 0)
        for value, a, b in zip(values, own, other, strict=True)
    )
    return Fraction(sum(halves), 2)


def payoff(values, own, other, objective="win"):
    return _payoff(tuple(values), tuple(own), tuple(other), objective)


@lru_cache(maxsize=100_000)
def _payoff(values, own, other, objective):
    if objective == "lottery":
        return sum(
            value * (Fraction(a * a, a * a + b * b) if a or b else HALF)
            for value, a, b in zip(values, own, other, strict=True)
        )
    mine, theirs = points(values, own, other), points(values, other, own)
    if objective == "score":
        return mine
    return 1 if mine > theirs else HALF if mine == theirs else 0


def whole_weights(strategy):
    """The same strategy in integers, which are far quicker than fractions."""
    ratios = {allocation: weight.as_integer_ratio() for allocation, weight in strategy.items()}
    scale = math.lcm(*(below for _, below in ratios.values()))
    return {allocation: above * scale // below for allocation, (above, below) in ratios.items()}


def expected(values, first, second, objective="win"):
    first, second = whole_weights(first), whole_weights(second)
    weights = Counter()
    for own, p in first.items():
        for other, q in second.items():
            weights[payoff(values, own, other, objective).as_integer_ratio()] += p * q
    return sum(Fraction(*result) * weight for result, weight in weights.items()) / weights.total()


def fitness(values, population):
    return [
        sum(expected(values, one, other) for j, other in enumerate(population) if i != j)
        for i, one in enumerate(population)
    ]


def strategy(rows):
    weights = {}
    for allocation, weight in rows:
        weights[allocation] = weights.get(allocation, 0) + Fraction(weight)
    return weights


def children(first, second):
    rows = [[], []]
    for side, parent in enumerate((first, second)):
        for number, row in enumerate(sorted(parent.items())):
            rows[(side + number) % 2].append(row)
    return [strategy(each) for each in rows]


def run(values, population, operations, shuffle=None):
    """Operations are ("-o", 0), ("-d", n) or ("-x", n). `shuffle` picks an order of ties."""
    population = list(population)
    for kind, count in operations:
        if kind == "-o":
            if shuffle:
                shuffle(population)
            scores = fitness(values, population)
            order = sorted(range(len(population)), key=lambda i, scores=scores: -scores[i])
            population = [population[i] for i in order]
        elif kind == "-d":
            del population[-count:]
        else:
            for i in range(count):
                for j in range(i + 1, count):
                    population += children(population[i], population[j])
    return population


def printed(population):
    text = ""
    for number, member in enumerate(population):
        text += f"INDIVIDUAL {number}\n"
        for allocation, weight in sorted(member.items()):
            text += f"[{', '.join(map(str, allocation))}] {float(weight):.3f}\n"
    return text


def all_allocations(battlefields, units):
    heads = product(range(units + 1), repeat=battlefields - 1)
    return [(*head, units - sum(head)) for head in heads if sum(head) <= units]


def exploitability(values, opponent, objective="win"):
    units = sum(next(iter(opponent)))
    best = max(
        expected(values, {allocation: 1}, opponent, objective)
        for allocation in all_allocations(len(values), units)
    )
    return best - (HALF if objective == "win" else Fraction(sum(values), 2))
