"""What a course's own rules do to the catalogue.

Following a published rule becomes a mistake, a mistake that equals the course's rule stops being
one, and the advice for others changes.
"""

from dataclasses import replace
from functools import lru_cache
from itertools import combinations
from typing import Any

from blotto_check.mistakes.ga import MISTAKES
from blotto_check.mistakes.model import Mistake, MistakeText, Part, Variant
from blotto_core.course_ga.engine import pairs_in_order
from blotto_core.rules import PUBLISHED, Course

_BATTLE_KEYS = tuple(vars(PUBLISHED.battle))
_HALVES = (
    "cut a parent of n rows after its first n / 2 rows, rounded down. The first child gets the "
    "first parent's front and the second parent's back, and the second child gets the rest"
)
_NEIGHBOURS = "cross each individual with the next one: (0,1), (1,2), (2,3) and so on"
_ONE_LOOP = "-x needs one loop, with i from 0 to N - 2, which crosses i with i + 1."
_THE_CUT = "In crossover, check where you cut each parent, and which child gets each piece."

PUBLISHED_BATTLE = Mistake(
    "published-battle",
    "scores battles by a published rule that this course has changed",
    "follow this course's rules",
    "Change the function that scores one allocation against another.",
    [
        Variant(Part.ORDER, published_rules=frozenset(keys))
        for count in range(len(_BATTLE_KEYS), 0, -1)
        for keys in combinations(_BATTLE_KEYS, count)
    ],
    "2 1 a.in b.in -o",
    ("1 0 1\n", "1 1 0\n"),
)
COURSE_MISTAKES = (
    Mistake(
        "published-crossover",
        "gives the rows to the two children in turn, which is the published rule, but not this "
        "course's",
        _HALVES,
        _THE_CUT,
        [Variant(Part.CROSSOVER, changes_side=lambda source, length: source.row % 2 == 1)],
        "1 1 a.in b.in c.in -x 2",
        ("1 0 2\n", "1 2 0\n", "1 2 0\n"),
    ),
    Mistake(
        "published-pairs",
        "crosses every pair for -x, which is the published rule, but not this course's",
        _NEIGHBOURS,
        _ONE_LOOP,
        [Variant(Part.CROSSOVER, pair_up=pairs_in_order)],
        "1 a.in b.in c.in d.in -x 3",
        ("1 1\n",) * 4,
    ),
    PUBLISHED_BATTLE,
)
ALL_MISTAKES = {mistake.id: mistake for mistake in (*COURSE_MISTAKES, *MISTAKES)}


def published_decimals(course: Course) -> MistakeText:
    """The one rule that changes only how an output looks, and so is no part of the model."""
    decimals = course.ga.decimals
    return MistakeText(
        "published-decimals",
        "prints weights with 3 decimals, which is the published rule, but not this course's",
        f"print {decimals}",
        f"Where you print a weight, write %.{decimals}f.",
    )


def changed_battle_rules(course: Course) -> list[str]:
    """The keys of [battle] that differ from the published ones."""
    return [
        key for key, value in vars(course.battle).items() if value != vars(PUBLISHED.battle)[key]
    ]


def _variants(mistake: Mistake, course: Course) -> list[Variant]:
    """Those that make sense under the course's rules, and break them."""
    variants, battle = mistake.variants, course.battle
    by_halves, by_neighbours = course.ga.crossover == "halves", course.ga.pairs == "neighbours"
    match mistake.id:
        case "published-crossover" if not by_halves:
            return []
        case "published-pairs" if not by_neighbours:
            return []
        case "published-battle":
            changed = set(changed_battle_rules(course))
            return [each for each in variants if each.changes["published_rules"] <= changed]
        case "tail-not-crossed" | "evens-together" if by_halves:
            return []
        case "halves" if by_halves:
            return variants[1:]
        case "both-way-pairs" if by_neighbours:
            return []
        case "adjacent-pairs" | "pair-order" if by_neighbours:
            return variants[1:2]
        case "split-ignored" | "integer-halves" if battle.ties == "nobody":
            return []
        case "integer-halves" if battle.first_to:
            return variants[:1]
    return variants


@lru_cache(maxsize=16)
def known_variants(course: Course) -> tuple[tuple[Mistake, Variant], ...]:
    """Every known way to break these rules. A mistake's usual variant comes first."""
    mistakes = ALL_MISTAKES.values()
    return tuple((each, variant) for each in mistakes for variant in _variants(each, course))


def usual_variants(course: Course) -> dict[Mistake, Variant]:
    """Each known mistake under these rules, with the usual way to make it."""
    usual: dict[Mistake, Variant] = {}
    for mistake, variant in known_variants(course):
        usual.setdefault(mistake, variant)
    return usual


def reworded(mistake: Mistake, course: Course) -> Mistake:
    """The mistake, with advice that is right under these rules."""
    battle, ga = course.battle, course.ga
    words: dict[str, Any] = {}
    match mistake.id:
        case "published-battle":
            words = {"should": " ".join([f"{mistake.should}.", *battle.sentences]).rstrip(".")}
        case "copies-parents" | "children-swapped" if ga.crossover == "halves":
            words = {"should": _HALVES, "where": _THE_CUT}
        case "halves" if ga.crossover == "halves":
            does = "puts the middle row of a parent into its front half"
            words = {"does": does, "should": _HALVES, "where": _THE_CUT}
        case "pair-order" | "cross-ignored" if ga.pairs == "neighbours":
            words = {"should": _NEIGHBOURS, "where": _ONE_LOOP}
        case "adjacent-pairs" if ga.pairs == "neighbours":
            does = "crosses (0,1) and (2,3), but not (1,2)"
            words = {"does": does, "should": _NEIGHBOURS, "where": _ONE_LOOP}
        case "split-ignored" if not battle.lead == battle.ratio == 1:
            words = {
                "does": "does not split a battlefield that neither player takes",
                "where": "Where you score a game, check the case in which nobody has enough units.",
            }
        case "integer-weights":
            words = {"should": f"keep the fraction, and print {2.5:.{ga.decimals}f}"}
    return replace(mistake, **words)
