"""The course's algorithm: crossover, the three operations and the history of a run."""
