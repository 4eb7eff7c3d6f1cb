"""A plain DEAP loop: 100 individuals, tournaments, uniform crossover and Gaussian mutation."""

import random
import time
from collections.abc import Callable

import numpy as np
from deap import algorithms, base, creator, tools

creator.create("Fitness", base.Fitness, weights=(1.0,))
creator.create("Individual", list, fitness=creator.Fitness)


def best_within(
    seconds: float, seed: int, genes: int, score: Callable[[np.ndarray], float]
) -> float:
    """`score` is given the genes as shares that sum to 1."""
    random.seed(seed)

    def evaluate(individual: list[float]) -> tuple[float]:
        weights = np.maximum(individual, 0) + 1e-12
        return (score(weights / weights.sum()),)

    def clone(individual: list[float]) -> list[float]:
        # DEAP's default deep copy would take most of the time.
        twin = creator.Individual(individual)
        if individual.fitness.valid:
            twin.fitness.values = individual.fitness.values
        return twin

    toolbox = base.Toolbox()
    toolbox.register("clone", clone)
    toolbox.register("evaluate", evaluate)
    toolbox.register("mate", tools.cxUniform, indpb=0.5)
    toolbox.register("mutate", tools.mutGaussian, mu=0, sigma=0.2, indpb=0.1)
    toolbox.register("select", tools.selTournament, tournsize=3)
    population = [creator.Individual(random.random() for _ in range(genes)) for _ in range(100)]
    best, deadline = tools.HallOfFame(1), time.monotonic() + seconds
    while time.monotonic() < deadline:
        algorithms.eaSimple(population, toolbox, 0.5, 0.2, 5, halloffame=best, verbose=False)
    return best[0].fitness.values[0]
