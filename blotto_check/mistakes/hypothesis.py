"""A hypothesis about a program: some mistakes, each in one variant, and its harmless choices."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from blotto_check.mistakes.course import ALL_MISTAKES, known_variants
from blotto_check.mistakes.model import (
    IN_CROSS,
    IN_DROP,
    IN_ORDER,
    Changes,
    Decisions,
    Mistake,
    Model,
    Variant,
)
from blotto_core.course_ga.operations import OperationKind
from blotto_core.rules import Course

HypothesisIds = tuple[tuple[str, int, int], ...]
"""A hypothesis as plain data: each mistake's id, and its variant and harmless choice by number."""

# The operations without which a decision is never made. The rest are made in every run.
_NEEDS = {
    **dict.fromkeys(IN_CROSS, frozenset({OperationKind.CROSS})),
    **dict.fromkeys(IN_ORDER, frozenset({OperationKind.ORDER})),
    "child_total": frozenset({OperationKind.CROSS, OperationKind.ORDER}),
    **dict.fromkeys(IN_DROP, frozenset({OperationKind.DROP})),
}


def made_in(changes: Changes, kinds: frozenset[OperationKind]) -> Decisions:
    """The decisions that a run with these kinds of operation comes to."""
    return frozenset(each for each in changes.items() if _NEEDS.get(each[0], kinds) <= kinds)


@lru_cache(maxsize=4096)
def model_of(decisions: Decisions, course: Course) -> Model:
    """The model that makes these decisions, and all others by the course's rules."""
    return Model(course, **dict(decisions))


@dataclass(frozen=True)
class Hypothesis:
    variants: tuple[tuple[Mistake, Variant], ...] = ()
    harmless_choices: Decisions = frozenset()

    @cached_property
    def mistakes(self) -> tuple[Mistake, ...]:
        included = dict(self.variants)
        return tuple(mistake for mistake in ALL_MISTAKES.values() if mistake in included)

    @cached_property
    def changes(self) -> Changes:
        wrong = {
            name: value for _, variant in self.variants for name, value in variant.changes.items()
        }
        return dict(self.harmless_choices) | wrong

    @cached_property
    def _decisions(self) -> dict[frozenset[OperationKind], Decisions]:
        return {}

    def decisions(self, kinds: frozenset[OperationKind]) -> Decisions:
        if kinds not in self._decisions:
            self._decisions[kinds] = made_in(self.changes, kinds)
        return self._decisions[kinds]

    def model(self, course: Course) -> Model:
        return model_of(frozenset(self.changes.items()), course)

    @property
    def ids(self) -> HypothesisIds:
        def choice(mistake: Mistake) -> int:
            return next(
                n
                for n, each in enumerate(mistake.harmless_choices)
                if each.items() <= self.harmless_choices
            )

        return tuple(
            (each.id, each.variants.index(variant), choice(each)) for each, variant in self.variants
        )

    @staticmethod
    def from_ids(ids: HypothesisIds) -> "Hypothesis":
        hypothesis = Hypothesis()
        for name, variant, choice in ids:
            mistake = ALL_MISTAKES[name]
            hypothesis = hypothesis.adding(
                mistake, mistake.variants[variant], mistake.harmless_choices[choice]
            )
        return hypothesis

    def without(self, mistake: Mistake) -> "Hypothesis":
        variants = tuple(each for each in self.variants if each[0] is not mistake)
        used = {name for each, _ in variants for name in each.harmless_choices[0]}
        return Hypothesis(
            variants, frozenset(each for each in self.harmless_choices if each[0] in used)
        )

    def adding(self, mistake: Mistake, variant: Variant, choice: Changes) -> "Hypothesis":
        """With this variant, in place of any that it contradicts."""
        hypothesis = self.without(mistake)
        for other, its_variant in hypothesis.variants:
            if its_variant.changes.keys() & variant.changes.keys():
                hypothesis = hypothesis.without(other)
        harmless_choices = frozenset((dict(hypothesis.harmless_choices) | choice).items())
        return Hypothesis((*hypothesis.variants, (mistake, variant)), harmless_choices)

    def extensions(
        self, variants: Iterable[tuple[Mistake, Variant]], kinds: frozenset[OperationKind]
    ) -> Iterator["Hypothesis"]:
        """With one of the variants added or changed, in every way that such a run could show."""
        for mistake, variant in variants:
            if made_in(variant.changes, kinds):
                choices = mistake.harmless_choices
                for choice in choices if made_in(choices[0], kinds) else choices[:1]:
                    yield self.adding(mistake, variant, choice)

    def other_variants(self, course: Course) -> list[tuple[Mistake, Variant]]:
        """The variants of the mistakes that it does not have."""
        return [each for each in known_variants(course) if each[0] not in self.mistakes]
