"""Exploitability across the steps of a run."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from blotto_core.game import Objective
from blotto_core.genetic.history import History
from blotto_core.genetic.run import Run
from blotto_core.pool import distinct_allocations
from blotto_core.solve.oracle import pool_floor
from blotto_core.solve.response import Response, best_response
from blotto_core.strategy import mixture

_SECONDS_A_PROOF = 2


class StepExploitability(NamedTuple):
    step: int
    leader: Response
    population: Response


def run_exploitability(
    run: Run,
    steps: range,
    objective: Objective,
) -> Iterator[StepExploitability | float]:
    """A point for each step and then, if it can be proved, the floor that crossover cannot pass."""
    game, history = run.game, History.start(run).replayed(run.operations[: steps[-1]])
    respond = cache(lambda each: best_response(game, each, objective, seconds=_SECONDS_A_PROOF))
    for number in steps:
        step = history.steps[number]
        yield StepExploitability(
            number, respond(step.leader.strategy), respond(mixture(step.strategies))
        )
    if (floor := pool_floor(game, distinct_allocations(run.strategies), objective)) is not None:
        yield floor
