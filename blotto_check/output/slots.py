"""What -d and -x do with the places that an -o leaves, whoever stands in them.

Between two -o's the operations look at positions only. Running the engine on the positions
themselves gives a recipe for every later member, and shows which orders of a tie can matter.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from blotto_check.mistakes.model import Model
from blotto_core.course_ga.engine import Engine
from blotto_core.course_ga.operations import Operation


class Breed(NamedTuple):
    first: int
    second: int
    sibling: int


class Recipes:
    """Nodes below `size` are the slots themselves; the others are bred from two nodes."""

    def __init__(self, size: int, operations: Sequence[Operation], model: Model) -> None:
        self.size = size
        self.breeds: dict[int, Breed] = {}
        self._operations, self._model = operations, model
        self._unordered: dict[tuple[int, int], int] = {}
        self._swappable: dict[int, bool] = {}
        self.results = self._run(range(size), self._breed)

    def _run(
        self, slots: Iterable[int], children: Callable[[int, int], Iterable[int]]
    ) -> tuple[int, ...]:
        engine = Engine[int](lambda _: (), children, self._model.pairs, self._model.survivors)
        nodes = tuple(slots)
        for operation in self._operations:
            nodes = engine.apply(operation, nodes)
        return nodes

    def _breed(self, first: int, second: int) -> Iterable[int]:
        for sibling in (0, 1):
            node = self.size + len(self.breeds)
            self.breeds[node] = Breed(first, second, sibling)
            yield node

    def ingredients(self, node: int, known: set[int]) -> list[int]:
        """The node and what it is made from, parents first, less and added to `known`."""
        needed, waiting = [], [node]
        while waiting:
            if (each := waiting.pop()) not in known:
                known.add(each)
                needed.append(each)
                waiting += self.breeds[each][:2] if each in self.breeds else ()
        return sorted(needed)

    def _outcome(self, slots: Iterable[int]) -> Counter[int]:
        """Who results, in no order. The second child of (x, y) is the first child of (y, x)."""
        known = self._unordered

        def children(x: int, y: int) -> list[int]:
            return [known.setdefault(pair, self.size + len(known)) for pair in ((x, y), (y, x))]

        return Counter(self._run(slots, children))

    @cached_property
    def _plain_outcome(self) -> Counter[int]:
        return self._outcome(range(self.size))

    @cached_property
    def _parents(self) -> set[int]:
        return {node for breed in self.breeds.values() for node in breed[:2]}

    def swappable(self, slot: int, spend: Callable[[int], None]) -> bool:
        """Whether exchanging a slot with the next changes at most the order of the results."""
        if not {slot, slot + 1} & self._parents:
            return self._plain_outcome[slot] == self._plain_outcome[slot + 1]
        if slot not in self._swappable:
            spend((self.size + len(self.breeds)) // 4)
            swapped = [*range(slot), slot + 1, slot, *range(slot + 2, self.size)]
            self._swappable[slot] = self._outcome(swapped) == self._plain_outcome
        return self._swappable[slot]
