"""A student's Blotto, written from the rules alone, with faults named in the variable FAULTS.

--verify needs only the standard library, so that it starts quickly.
"""

import os
import sys
from functools import cache
from itertools import product

FAULTS = os.environ.get("FAULTS", "").split(",")


def payoff(values, own, other, objective):
    """Above the even result."""
    if objective == "lottery":
        shares = (
            a * a / (a * a + b * b) if a or b else 0.5 for a, b in zip(own, other, strict=True)
        )
        return sum(value * (share - 0.5) for value, share in zip(values, shares, strict=True))
    lead = sum(v * ((a > b) - (a < b)) for v, a, b in zip(values, own, other, strict=True))
    return lead / 2 if objective == "score" else ((lead > 0) - (lead < 0)) / 2


def allocations(battlefields, units):
    heads = product(range(units + 1), repeat=battlefields - 1)
    return [(*head, units - sum(head)) for head in heads if sum(head) <= units]


def simplex(matrix):
    """Maximise the sum of y, where matrix @ y <= 1 and y >= 0. Every entry is positive."""
    import numpy as np

    size = len(matrix)
    # Unequal bounds keep it from cycling; the last column holds the true ones.
    bounds = 1 + 1e-9 * np.random.default_rng(0).random(size)
    table = np.column_stack([matrix, np.eye(size), bounds, np.ones(size)])
    table = np.vstack([table, [-1] * size + [0] * (size + 2)])
    basis = list(range(size, 2 * size))
    while table[-1, column := table[-1, :-2].argmin()] < -1e-11:
        rows = np.flatnonzero(table[:-1, column] > 1e-9)
        row = rows[(table[rows, -2] / table[rows, column]).argmin()]
        pivot = table[row] / table[row, column]
        table -= np.outer(table[:, column], pivot)
        table[row], basis[row] = pivot, column
    return {column: table[row, -1] for row, column in enumerate(basis) if column < size}


@cache
def solve(values, units, objective):
    rows = allocations(len(values), units)
    return rows, simplex(
        [[sum(values) + payoff(values, a, b, objective) for b in rows] for a in rows]
    )


def find(values, units, objective):
    rows, solved = solve(tuple(values), units, objective)
    digits = 4 if "few-digits" in FAULTS else 12
    for index, weight in solved.items():
        if (chance := weight / sum(solved.values())) > 1e-11:
            print(*rows[index], f"{chance:.{digits}g}", sep=",")
    if "noise" in FAULTS and (unused := set(range(len(rows))) - set(solved)):
        print(*rows[min(unused)], "-2e-14", sep=",")


def verify(values, objective, tolerance):
    lines = [line.split(",") for line in sys.stdin]
    strategy = {tuple(map(int, line[:-1])): float(line[-1]) for line in lines}
    rivals = allocations(len(values), sum(next(iter(strategy))))
    if "first-rival-only" in FAULTS:
        rivals = rivals[:1]
    gain = max(
        sum(chance * payoff(values, rival, own, objective) for own, chance in strategy.items())
        for rival in (strategy if "own-rows-only" in FAULTS else rivals)
    )
    if gain <= tolerance:
        print("PASSED")
    else:
        print("NOT PASSED" if "not-passed" in FAULTS else f"an allocation gains {gain}")
        sys.exit(1)


def main(words):
    if "no-extras" in FAULTS and {"--lottery", "--tolerance"} & set(words):
        sys.exit("unknown option")
    options = {}
    for name in ("--units", "--tolerance"):
        if name in words:
            options[name] = words.pop(words.index(name) + 1)
            words.remove(name)
    task, objective, values = words[0], words[1][2:], list(map(int, words[2:]))
    if "tolerance-for-win-only" in FAULTS and "--tolerance" in options and objective != "win":
        sys.exit(139)
    if "no-lottery" in FAULTS and objective == "lottery":
        sys.exit("unknown option")
    if "always-score" in FAULTS and objective == "win":
        objective = "score"
    if "tolerance-ignored" in FAULTS:
        options.pop("--tolerance", None)
    if task == "--find":
        find(values, int(options["--units"]), objective)
    else:
        usual = 1e-3 if "loose" in FAULTS else 1e-6
        verify(values, objective, float(options.get("--tolerance", usual)))


if __name__ == "__main__":
    main(sys.argv[1:])
