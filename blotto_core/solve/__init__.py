"""Best responses and equilibria. The names in `__all__` are public; see docs/api.md."""

from blotto_core.solve.equilibrium import Equilibrium, find_equilibrium
from blotto_core.solve.response import Response, best_response

__all__ = ["Equilibrium", "Response", "best_response", "find_equilibrium"]
