"""One birth of the full genetic algorithm, a stage at a time."""

from collections import Counter
from collections.abc import Sequence

from blotto_core.errors import counted, listed
from blotto_core.evolve.breeding import Breeding, Child
from blotto_core.evolve.loop import Generation
from blotto_core.evolve.selection import selection_chances
from blotto_core.evolve.settings import Settings
from blotto_core.game import Game
from blotto_ui.figures.drawings.genes import crossover_picture, mutation_picture
from blotto_ui.figures.drawings.selection import turnover_picture, wheel_picture
from blotto_ui.figures.scene import Scene

STAGES = ("The roulette", "The two chosen", "Crossover", "Mutation", "Who left")
_ODDS = {
    "roulette": "Each member gets a slice of the wheel by its rank",
    "tournament": "The best of three drawn at random is chosen, which gives these slices",
    "truncation": "Only the top quarter can be chosen, all with equal slices",
}
_MUTATIONS = {
    "move": "moves units",
    "nudge": "nudges a weight",
    "add": "adds a row",
    "drop": "drops a row",
}


def _changes(child: Child) -> str:
    times = {1: "", 2: " twice"}
    counts = Counter(child.mutations).items()
    return listed(
        [_MUTATIONS[name] + times.get(count, f" {count} times") for name, count in counts]
    )


def _mutation_sentence(children: Sequence[Child], rate: float) -> str:
    parts = [
        f"in the {order} child it {_changes(child)}"
        for order, child in zip(("first", "second"), children, strict=True)
        if child.mutations
    ]
    if not parts:
        return f"Each child mutates with chance {rate:.0%}, and this time neither does."
    return f"Mutation strikes: {'; '.join(parts)}. What changed is boxed."


def _turnover_sentence(last: Generation, breeding: Breeding, number: int) -> str:
    first = breeding.first_place(number)
    places = range(first, min(first + 2, breeding.size))
    gone = [str(place) for place in places if place < len(last.members)]
    children = "The two children join" if len(places) == 2 else "There is room for one child in"
    leavers = f"member{'s' if len(gone) > 1 else ''} {' and '.join(gone)}"
    instead = f", in place of {leavers}" if gone else ""
    kept = counted(len(breeding.elite), "elite member stays", "elite members stay")
    return (
        f"{children} generation {last.number + 1}{instead}. In the end "
        f"{kept}, and all the rest leave."
    )


def mating_scene(
    game: Game, settings: Settings, last: Generation, breeding: Breeding, position: int
) -> Scene:
    """`position` counts stages through all of the generation's matings."""
    number, stage = divmod(position, len(STAGES))
    mating = breeding.matings[number]
    chances = selection_chances(settings.selection, len(last.members))
    parents, (first, second) = [last.members[place] for place in mating.parents], mating.parents
    if stage == 0:
        ends = f"{chances[0]:.1%} for the best, {chances[-1]:.1%} for the worst"
        sentence = f"{_ODDS[settings.selection]}: {ends}."
        picture = wheel_picture(chances, last.fitness, ())
    elif stage == 1:
        who = f"member {first} both times" if first == second else f"members {first} and {second}"
        sentence = f"Two spins choose {who}."
        picture = wheel_picture(chances, last.fitness, mating.parents)
    elif stage == 2:
        genes = "unit counts" if len(parents[0]) == len(parents[1]) == 1 else "rows"
        sentence = f"The parents' {genes} are dealt out by {settings.crossover} crossover."
        if not mating.is_crossed:
            sentence = "This time there is no crossover: the children are copies."
        picture = crossover_picture(game, mating, parents)
    elif stage == 3:
        rate = settings.mutation_rate if settings.mutations else 0
        sentence = _mutation_sentence(mating.children, rate)
        picture = mutation_picture(game, mating.children)
    else:
        sentence = _turnover_sentence(last, breeding, number)
        picture = turnover_picture(last, breeding, number)
    return Scene(STAGES[stage], sentence, picture)
