"""nashpy_lp.py UNITS VALUE...: the usual way to a win equilibrium, one LP on the full matrix."""

import sys
from itertools import product

import nashpy
import numpy as np

units, *values = map(int, sys.argv[1:])
heads = product(range(units + 1), repeat=len(values) - 1)
rows = np.array([(*head, units - sum(head)) for head in heads if sum(head) <= units])
margins = sum(v * np.sign(c[:, None] - c) for v, c in zip(values, rows.T, strict=True))
print(nashpy.Game(np.sign(margins)).linear_program()[0].max())
