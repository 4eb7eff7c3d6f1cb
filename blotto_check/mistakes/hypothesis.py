"""A guess at what is wrong with a program: some mistakes, each in one form, and its habits."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from blotto_check.mistakes import BY_ID, MISTAKES, Changes, Form, Mistake
from blotto_check.mistakes.model import CORRECT, Model
from blotto_core.course_ga.operations import OperationKind

Decisions = frozenset[tuple[str, Any]]
Spelling = tuple[tuple[str, int, int], ...]
"""A guess as plain data: each mistake's id, and the numbers of its form and its habit."""

_IN_CROSS = (
    "changes_side",
    "tail",
    "insertion",
    "merge_child",
    "sort_child",
    "finish_child",
    "children_step",
    "pair_up",
    "pair_order",
)
_IN_ORDER = (
    "divisor",
    "draw",
    "share",
    "whole_target",
    "by_points",
    "summing",
    "direction",
    "rank",
)
# The operations without which a decision is never made. The rest are made in every run.
_NEEDS = {
    **dict.fromkeys(_IN_CROSS, frozenset({OperationKind.CROSS})),
    **dict.fromkeys(_IN_ORDER, frozenset({OperationKind.ORDER})),
    "child_total": frozenset({OperationKind.CROSS, OperationKind.ORDER}),
    "survivors": frozenset({OperationKind.DROP}),
}


def made_in(changes: Changes, kinds: frozenset[OperationKind]) -> Decisions:
    """The decisions that a run with these kinds of operation comes to."""
    return frozenset(each for each in changes.items() if _NEEDS.get(each[0], kinds) <= kinds)


@lru_cache(maxsize=256)
def model_of(decisions: Decisions) -> Model:
    return Model(**dict(decisions)) if decisions else CORRECT


@dataclass(frozen=True)
class Guess:
    forms: tuple[tuple[Mistake, Form], ...] = ()
    habits: Decisions = frozenset()

    @property
    def mistakes(self) -> tuple[Mistake, ...]:
        held = dict(self.forms)
        return tuple(mistake for mistake in MISTAKES if mistake in held)

    @cached_property
    def changes(self) -> Changes:
        wrong = {name: value for _, form in self.forms for name, value in form.changes.items()}
        return dict(self.habits) | wrong

    @cached_property
    def _decisions(self) -> dict[frozenset[OperationKind], Decisions]:
        return {}

    def decisions(self, kinds: frozenset[OperationKind]) -> Decisions:
        if kinds not in self._decisions:
            self._decisions[kinds] = made_in(self.changes, kinds)
        return self._decisions[kinds]

    @property
    def model(self) -> Model:
        return model_of(frozenset(self.changes.items()))

    @property
    def spelling(self) -> Spelling:
        def habit(mistake: Mistake) -> int:
            return next(n for n, each in enumerate(mistake.habits) if each.items() <= self.habits)

        return tuple((each.id, each.forms.index(form), habit(each)) for each, form in self.forms)

    @staticmethod
    def spelt(spelling: Spelling) -> "Guess":
        guess = Guess()
        for name, form, habit in spelling:
            guess = guess.adding(BY_ID[name], BY_ID[name].forms[form], BY_ID[name].habits[habit])
        return guess

    def without(self, mistake: Mistake) -> "Guess":
        forms = tuple(each for each in self.forms if each[0] is not mistake)
        used = {name for each, _ in forms for name in each.habits[0]}
        return Guess(forms, frozenset(each for each in self.habits if each[0] in used))

    def adding(self, mistake: Mistake, form: Form, habit: Changes) -> "Guess":
        """With this form, in place of any that it contradicts."""
        guess = self.without(mistake)
        for other, held in guess.forms:
            if held.changes.keys() & form.changes.keys():
                guess = guess.without(other)
        habits = frozenset((dict(guess.habits) | habit).items())
        return Guess((*guess.forms, (mistake, form)), habits)

    def extensions(
        self, mistakes: Iterable[Mistake], kinds: frozenset[OperationKind]
    ) -> Iterator["Guess"]:
        """With one of the mistakes added or changed, in every way that such a run could show."""
        for mistake in mistakes:
            shows = bool(made_in(mistake.habits[0], kinds))
            for form in mistake.forms:
                if made_in(form.changes, kinds):
                    for habit in mistake.habits if shows else mistake.habits[:1]:
                        yield self.adding(mistake, form, habit)
