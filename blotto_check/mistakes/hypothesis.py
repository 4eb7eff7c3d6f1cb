"""A hypothesis about a program: some mistakes, each in one variant, and its harmless choices."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from blotto_check.mistakes import BY_ID, MISTAKES
from blotto_check.mistakes.model import CORRECT, Changes, Mistake, Model, Variant
from blotto_core.course_ga.operations import OperationKind

Decisions = frozenset[tuple[str, Any]]
HypothesisIds = tuple[tuple[str, int, int], ...]
"""A hypothesis as plain data: each mistake's id, and its variant and harmless choice by number."""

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
    "ignores_values",
    "opponents_side",
    "resets_fitness",
    "summing",
    "direction",
    "rank",
)
_IN_DROP = ("drops", "drops_front", "keeps_count", "drops_extra")
# The operations without which a decision is never made. The rest are made in every run.
_NEEDS = {
    **dict.fromkeys(_IN_CROSS, frozenset({OperationKind.CROSS})),
    **dict.fromkeys(_IN_ORDER, frozenset({OperationKind.ORDER})),
    "child_total": frozenset({OperationKind.CROSS, OperationKind.ORDER}),
    **dict.fromkeys(_IN_DROP, frozenset({OperationKind.DROP})),
}


def made_in(changes: Changes, kinds: frozenset[OperationKind]) -> Decisions:
    """The decisions that a run with these kinds of operation comes to."""
    return frozenset(each for each in changes.items() if _NEEDS.get(each[0], kinds) <= kinds)


@lru_cache(maxsize=256)
def model_of(decisions: Decisions) -> Model:
    """The model that makes these decisions, and all others correctly."""
    return Model(**dict(decisions)) if decisions else CORRECT


@dataclass(frozen=True)
class Hypothesis:
    variants: tuple[tuple[Mistake, Variant], ...] = ()
    harmless_choices: Decisions = frozenset()

    @property
    def mistakes(self) -> tuple[Mistake, ...]:
        included = dict(self.variants)
        return tuple(mistake for mistake in MISTAKES if mistake in included)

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

    @property
    def model(self) -> Model:
        return model_of(frozenset(self.changes.items()))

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
            hypothesis = hypothesis.adding(
                BY_ID[name], BY_ID[name].variants[variant], BY_ID[name].harmless_choices[choice]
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
        self, mistakes: Iterable[Mistake], kinds: frozenset[OperationKind]
    ) -> Iterator["Hypothesis"]:
        """With one of the mistakes added or changed, in every way that such a run could show."""
        for mistake in mistakes:
            shows = bool(made_in(mistake.harmless_choices[0], kinds))
            for variant in mistake.variants:
                if made_in(variant.changes, kinds):
                    for choice in (
                        mistake.harmless_choices if shows else mistake.harmless_choices[:1]
                    ):
                        yield self.adding(mistake, variant, choice)
