"""The catalogue of known mistakes. An entry lists the decisions of `Model` that go wrong."""

from blotto_check.mistakes import breeding, ranking, reading
from blotto_check.mistakes.entry import Changes, Form, Mistake

MISTAKES = (*breeding.MISTAKES, *reading.MISTAKES, *ranking.MISTAKES)
BY_ID = {mistake.id: mistake for mistake in MISTAKES}

__all__ = ["BY_ID", "MISTAKES", "Changes", "Form", "Mistake"]
