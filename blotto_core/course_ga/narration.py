"""What happened at a step, in a sentence."""

from collections.abc import Sequence

from blotto_core.course_ga.crossover import Birth
from blotto_core.course_ga.history import History, Individual, Step
from blotto_core.course_ga.operations import Kind
from blotto_core.errors import counted, listed

_MOST_NAMED = 4


def _listed(members: Sequence[Individual]) -> str:
    return listed([member.name for member in members], _MOST_NAMED)


def narrate(history: History, number: int) -> str:
    step, before = history.steps[number], history.steps[max(number - 1, 0)]
    if step.operation is None:
        return (
            f"The run starts with {counted(len(step.members), 'strategy', 'strategies')}, "
            f"holding {counted(step.allocations_alive, 'distinct allocation')}."
        )
    if step.refusal:
        return f"Skipped: {step.refusal}."
    if step.kind == Kind.ORDER:
        return _narrate_order(before, step)
    if step.kind == Kind.DROP:
        lost = before.allocations_alive - step.allocations_alive
        loss = f"{counted(lost, 'allocation')} died out" if lost else "every allocation lives on"
        return f"Dropped {_listed(before.members[len(step.members) :])} from the end; {loss}."
    parents = before.members[: step.operation.count]
    born = step.members[len(before.members) :]
    pairing = "" if len(parents) == 2 else " in every pair"
    joint = "and" if len(born) == 2 else "to"
    places = f"individuals {len(before.members)} {joint} {len(step.members) - 1}"
    return (
        f"Crossed {_listed(parents)}{pairing}, adding {born[0].name} {joint} "
        f"{born[-1].name} as {places}."
    )


def _narrate_order(before: Step, step: Step) -> str:
    moved = sum(old is not new for old, new in zip(before.members, step.members, strict=True))
    movement = f"{moved:,} of {len(step.members):,} moved" if moved else "nobody moved"
    return (
        f"Ordered by fitness: {movement}, and {step.members[0].name} is now individual 0, "
        f"with a win rate of {step.win_rates[0]:.1%}."
    )


def narrate_row(birth: Birth, names: Sequence[str], shown: int) -> str:
    """What happens to the latest of the first `shown` rows, or to them all once all are shown."""
    order = birth.order
    if not 0 < shown <= len(order):
        return (
            f"The first child gets the even rows of {names[0]} and the odd rows of {names[1]}; "
            "the second gets the rest."
        )
    source = order[shown - 1]
    child = 0 if source in birth.dealt[0] else 1
    place, origins = next((n, o) for n, o in enumerate(birth.origins(child)) if source in o)
    fate = f"merges into row {place}" if origins[0] != source else f"is sorted to row {place}"
    return (
        f"Row {source.row} of {names[source.parent]} is {('even', 'odd')[source.row % 2]}, "
        f"so it goes to the {('first', 'second')[child]} child, where it {fate}."
    )
