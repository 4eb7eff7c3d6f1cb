"""The known mistakes. To add one, write an entry in `ga.py` or `equilibrium.py`."""

from blotto_check.mistakes.ga import MISTAKES
from blotto_check.mistakes.model import Mistake

BY_ID = {mistake.id: mistake for mistake in MISTAKES}

__all__ = ["BY_ID", "MISTAKES", "Mistake"]
