"""The views of the Crossover page."""
