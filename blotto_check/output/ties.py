"""The search for an order of ties, at every -o, under which a model prints a given output.

Before a later -o only who is present matters, so the search tries each distinct way of sharing a
tie among slots that differ, and meets each population once. After the last -o the output says who
must stand where, so it backtracks along the output. Either way nothing valid is left out.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, product

from blotto_check.output.replay import BoundHit, Members, Replay
from blotto_check.output.slots import Recipes
from blotto_core.formats.transcript import Transcript
from blotto_core.strategy import Rows

Order = tuple[int, ...]


@dataclass(frozen=True)
class Target:
    """What a replay should print."""

    transcript: Transcript
    first: int = 0
    """The position of the transcript's first individual in the population."""
    may_be_cut: bool = False

    @property
    def end(self) -> int:
        return self.first + len(self.transcript.individuals)

    def accepts(self, position: int, rows: Rows) -> bool:
        if not self.first <= position < self.end:
            return position < self.first or self.may_be_cut
        theirs = self.transcript.individuals[position - self.first]
        if self.may_be_cut and position == self.end - 1:
            rows = rows[: len(theirs)]
        return len(rows) == len(theirs) and all(
            ours[0] == other[0] and self.transcript.same_weight(ours[1], other[1])
            for ours, other in zip(rows, theirs, strict=True)
        )


@dataclass
class Finding:
    found: bool = False
    bound_hit: bool = False
    orders: tuple[Order, ...] = ()
    """What each -o did in the replay that matched or, failing that, came closest."""
    agreeing: int = -1
    """How many individuals of that replay agree with the output before one does not."""
    by_ties: bool = False


class _Search:
    def __init__(self, replay: Replay, target: Target) -> None:
        self.replay, self.target = replay, target
        self.segments = replay.prepared.segments
        self.spend = replay.allowance.spend
        self.finding = Finding()
        self._recipes: dict[int, Recipes] = {}
        self._ties: dict[Members, list[list[int]]] = {}
        self._needed = {row[0] for rows in target.transcript.individuals for row in rows}

    def ties(self, members: Members) -> list[list[int]]:
        if members not in self._ties:
            self._ties[members] = self.replay.ties(members)
        return self._ties[members]

    def recipes(self, segment: int, size: int) -> Recipes:
        if segment not in self._recipes:
            self._recipes[segment] = Recipes(size, self.segments[segment], self.replay.model)
            self.spend(len(self._recipes[segment].breeds))
        return self._recipes[segment]

    def advance(self, segment: int, members: Members, order: Order) -> Members:
        return self.replay.apply(self.segments[segment], tuple(members[p] for p in order))

    def run(self) -> None:
        start = self.replay.apply(self.segments[0], self.replay.start())
        if self.try_stable(start) and not self.finding.found:
            self.explore(start)
            self.finding.by_ties = self.finding.found

    def try_stable(self, members: Members) -> bool:
        """Replay with ties keeping their order. Returns whether there was any tie to break."""
        orders, tied = [], False
        for segment in range(1, len(self.segments)):
            groups = self.ties(members)
            tied = tied or any(len({members[p] for p in group}) > 1 for group in groups)
            orders.append(tuple(position for group in groups for position in group))
            members = self.advance(segment, members, orders[-1])
        agree = (self.target.accepts(p, self.replay.shown(m)) for p, m in enumerate(members))
        agreeing = next((position for position, same in enumerate(agree) if not same), len(members))
        found = agreeing == len(members) >= self.target.end
        self.finding = Finding(found, False, tuple(orders), agreeing)
        return tied

    def explore(self, start: Members) -> None:
        seen: set[tuple[int, Members]] = set()
        path: list[Order] = []
        stack: list[Iterator[tuple[Order, Members]]] = [iter([((), start)])]
        while stack and not self.finding.found:
            segment = len(stack)
            if (option := next(stack[-1], None)) is None:
                stack.pop()
                continue
            order, members = option
            path[segment - 1 :] = [order]
            state = segment, tuple(sorted(members))
            if state in seen or not self.could_print(members):
                continue
            seen.add(state)
            if segment == len(self.segments) - 1:
                self.fit_last(members, path[1:])
            else:
                stack.append(self.successors(segment, members))

    def could_print(self, members: Members) -> bool:
        """Nothing invents an allocation, so all those in the output must still be alive."""
        rows = [row for member in set(members) for row in self.replay.held[member].rows]
        self.spend(len(rows) // 8 + 5)
        return self._needed <= {allocation for allocation, _ in rows}

    def successors(self, segment: int, members: Members) -> Iterator[tuple[Order, Members]]:
        groups = self.ties(members)
        starts = accumulate(map(len, groups), initial=0)
        choices = [
            list(self.sharings(segment, members, group, start))
            for group, start in zip(groups, starts, strict=False)
        ]
        for parts in product(*choices):
            order = tuple(position for part in parts for position in part)
            yield order, self.advance(segment, members, order)

    def sharings(
        self, segment: int, members: Members, group: list[int], start: int
    ) -> Iterator[Order]:
        """The orders of one tie that can lead to different populations."""
        if len({members[position] for position in group}) == 1:
            yield tuple(group)
            return
        recipes = self.recipes(segment, len(members))
        cuts = [n for n in range(1, len(group)) if not recipes.swappable(start + n - 1, self.spend)]
        waiting: list[tuple[Order, list[int], int]] = [((), group, 0)]
        while waiting:
            placed, left, depth = waiting.pop()
            if depth == len(cuts):
                yield (*placed, *left)
                continue
            for picked in reversed(self.picks(members, left, cuts[depth] - len(placed))):
                rest = [position for position in left if position not in picked]
                waiting.append(((*placed, *sorted(picked)), rest, depth + 1))

    def picks(self, members: Members, positions: list[int], count: int) -> list[set[int]]:
        """Each way to take `count` of the positions, counting clones as alike."""
        clones: dict[int, list[int]] = {}
        for position in positions:
            clones.setdefault(members[position], []).append(position)
        picks: list[set[int]] = [set()]
        spare = len(positions)
        for alike in clones.values():
            spare -= len(alike)
            picks = [
                pick | set(alike[:taken])
                for pick in picks
                for taken in range(len(alike), -1, -1)
                if count - spare <= len(pick) + taken <= count
            ]
            self.spend(len(picks) * (1 + len(positions) // 8))
        return picks

    def fit_last(self, members: Members, earlier: Sequence[Order]) -> None:
        recipes = self.recipes(len(self.segments) - 1, len(members))
        groups = self.ties(members)
        free_by_slot = []
        for group in groups:
            free_by_slot += [Counter(members[position] for position in group)] * len(group)
        known: set[int] = set()
        # A task works out a node or, where it has a position, compares that node with the output.
        tasks: list[tuple[int, int | None]] = []
        for position, node in enumerate(recipes.results):
            tasks += [(each, None) for each in recipes.ingredients(node, known)]
            tasks.append((node, position))
        self.spend(len(tasks))

        values: dict[int, int] = {}
        choices: list[tuple[int, Iterator[int]]] = []
        task = 0
        while task < len(tasks):
            self.spend(1)
            node, place = tasks[task]
            if place is None and node in recipes.breeds:
                first, second, sibling = recipes.breeds[node]
                values[node] = self.replay.children(values[first], values[second])[sibling]
                task += 1
                continue
            if place is None:
                self.spend(len(free_by_slot[node]) // 8)
                choices.append((task, iter(list(+free_by_slot[node]))))
            elif self.target.accepts(place, self.replay.shown(values[node])):
                task += 1
                continue
            elif place > self.finding.agreeing:
                self.record(members, earlier, values, place)
            while choices:
                task, options = choices[-1]
                slot = tasks[task][0]
                if slot in values:
                    free_by_slot[slot][values.pop(slot)] += 1
                if (member := next(options, None)) is not None:
                    values[slot] = member
                    free_by_slot[slot][member] -= 1
                    task += 1
                    break
                choices.pop()
            else:
                return
        self.record(members, earlier, values, len(recipes.results))
        self.finding.found = len(recipes.results) >= self.target.end

    def record(
        self, members: Members, earlier: Sequence[Order], values: dict[int, int], agreeing: int
    ) -> None:
        """Keep the order that puts these members in their slots, and the rest where they fit."""
        self.spend(len(members) // 8)
        order: list[int] = []
        for group in self.ties(members):
            left, slots = list(group), range(len(order), len(order) + len(group))
            taken = {}
            for slot in slots:
                if slot in values:
                    taken[slot] = next(p for p in left if members[p] == values[slot])
                    left.remove(taken[slot])
            order += [taken[slot] if slot in taken else left.pop(0) for slot in slots]
        self.finding.orders, self.finding.agreeing = (*earlier, tuple(order)), agreeing


def search_ties(replay: Replay, target: Target) -> Finding:
    search = _Search(replay, target)
    try:
        search.run()
    except BoundHit:
        search.finding.bound_hit = True
    return search.finding
