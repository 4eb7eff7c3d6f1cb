"""The two strategies of a matchup or a crossover: chosen from a population, or typed."""

from collections.abc import Callable, Sequence

from blotto_core.course_ga.history import Individual
from blotto_core.formats.strategy_file import parse_entry
from blotto_core.game import Game
from blotto_core.roster import Roster
from blotto_core.rules import Course, GaRules
from blotto_ui.samples import samples


def chosen_pair(
    members: Sequence[Individual], name: str, chosen: Callable[[str, int], int]
) -> list[int]:
    """The positions of the two chosen. `chosen` holds their ids, which outlast a re-ordering."""
    positions = {member.id: position for position, member in enumerate(members)}
    held = (chosen(f"{name}-{side}", -1) for side in (0, 1))
    return [positions.get(each, min(side, len(members) - 1)) for side, each in enumerate(held)]


def example_parents() -> list[str]:
    """What the boxes for two typed parents start with."""
    return [samples()["merging"].files[name].decode() for name in ("long.in", "short.in")]


def typed_parents(first_text: str, second_text: str, rules: GaRules) -> Roster:
    """They fight no battle, so their game has only the rules of crossover."""
    first = parse_entry(first_text + "\n", "first parent")
    size, units = first.strategy.battlefields, first.strategy.units
    second = parse_entry(second_text + "\n", "second parent", size, units)
    return Roster(Game([1] * size, units, course=Course(ga=rules)), (first, second))
