"""The views of the Equilibrium page."""
