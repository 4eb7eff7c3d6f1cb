"""The views of the Evolve page."""
