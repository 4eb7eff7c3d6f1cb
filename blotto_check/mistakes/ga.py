"""The known mistakes of a BlottoGA: first the faulty steps that they use, then the catalogue.

A new mistake also goes into docs/students.md, tests/student.py and tests/programs/blotto_ga.c.
"""

from collections.abc import Iterable
from itertools import permutations

from blotto_check.mistakes.model import (
    Changes,
    Mistake,
    Part,
    RowFilter,
    Summing,
    Tail,
    Variant,
    total_of,
    unchanged,
)
from blotto_core.course_ga.engine import pairs_in_order
from blotto_core.population import best_first
from blotto_core.scoring import Floats
from blotto_core.strategy import Row

_NOISE_DECIMALS = 9

INSERTIONS: tuple[Changes, ...] = (
    {"insertion": lambda source: (source.row, source.parent)},
    {"insertion": lambda source: (source.parent, source.row)},
    {"insertion": lambda source: (source.row % 2, source.row)},
)
"""The ways a child is filled: row by row, parent by parent, or even rows before odd ones."""

PLACINGS: tuple[Changes, ...] = tuple(
    way | {"newest_first": is_first} for is_first in (False, True) for way in INSERTIONS
)
"""Each of those, with a new row going after its equals or before them."""

SUMMINGS: tuple[Changes, ...] = tuple({"summing": way} for way in Summing)


def overwritten(rows: Iterable[Row]) -> Iterable[Row]:
    return dict(rows).items()


def first_kept(rows: Iterable[Row]) -> Iterable[Row]:
    kept: list[Row] = []
    seen = set()
    for row in rows:
        if row[0] not in seen:
            seen.add(row[0])
            kept.append(row)
    return kept


def normalised(rows: Iterable[Row]) -> Iterable[Row]:
    rows = list(rows)
    total = total_of(rows) or 1.0
    return [(allocation, weight / total) for allocation, weight in rows]


def cut_to_whole(rows: Iterable[Row]) -> Iterable[Row]:
    return [(allocation, weight // 1) for allocation, weight in rows]


def rounded_to_whole(rows: Iterable[Row]) -> Iterable[Row]:
    return [(allocation, round(weight, 0)) for allocation, weight in rows]


def unsorted(rows: Iterable[Row], sort: RowFilter) -> Iterable[Row]:
    return rows


def against_first_row(rows: Iterable[Row], sort: RowFilter) -> Iterable[Row]:
    kept: list[Row] = []
    for row in rows:
        leads = next(iter(sort([*kept[:1], row]))) is row
        kept.insert(0 if leads else len(kept), row)
    return kept


def left_in_place(fitness: Floats, sign: int) -> list[list[int]]:
    return [[position] for position in range(len(fitness))]


def by_whole_fitness(fitness: Floats, sign: int) -> list[list[int]]:
    whole = sign * (fitness.round(_NOISE_DECIMALS) // 1)
    return [[position] for position in best_first(whole)]


def _leads_by_one(value: float, other: float) -> bool:
    return round(value - other, _NOISE_DECIMALS) >= 1


# A comparator that calls near values equal is no order, so the result depends on the algorithm.
def merge_sorted_by_whole_gaps(fitness: Floats, sign: int) -> list[list[int]]:
    """As the GNU C library's qsort does."""
    values = (sign * fitness).tolist()

    def sort(positions: list[int]) -> list[int]:
        if len(positions) < 2:
            return positions
        middle = len(positions) // 2
        left, right = sort(positions[:middle])[::-1], sort(positions[middle:])[::-1]
        done = []
        while left and right:
            done.append(
                (right if _leads_by_one(values[right[-1]], values[left[-1]]) else left).pop()
            )
        return done + left[::-1] + right[::-1]

    return [[position] for position in sort(list(range(len(values))))]


def insertion_sorted_by_whole_gaps(fitness: Floats, sign: int) -> list[list[int]]:
    """As a hand-written sort does, and BSD's qsort on a few items."""
    values = (sign * fitness).tolist()
    done: list[int] = []
    for position, value in enumerate(values):
        place = len(done)
        while place and _leads_by_one(value, values[done[place - 1]]):
            place -= 1
        done.insert(place, position)
    return [[position] for position in done]


_TWO_ROWS = "1 0 2\n1 1 1\n"
_CROSS = "1 1 a.in b.in c.in -x 2"

_CROSSOVER = (
    Mistake(
        "copies-parents",
        "copies both parents unchanged",
        "send each parent's odd-numbered rows to the other child, counting rows from 0",
        "In your crossover loop, check that rows 1, 3, 5 and so on change sides.",
        [Variant(Part.CROSSOVER, changes_side=lambda source, length: False)],
        _CROSS,
        (_TWO_ROWS, "1 2 0\n", "1 2 0\n"),
    ),
    Mistake(
        "tail-not-crossed",
        "stops crossing rows when the shorter parent runs out",
        "keep crossing to the end of the longer parent, so that all of its odd-numbered rows go "
        "to the other child. This mistake is common, because it passes the course's own unit "
        "test, which crosses 3 rows with 2. The only row left over there is row 2, and even rows "
        "stay anyway",
        "In the loop over the leftover rows, choose the child by whether the row's number is even.",
        [Variant(Part.CROSSOVER, tail=Tail.STAYS)],
        _CROSS,
        (_TWO_ROWS, "1 2 0\n", "1 2 0\n"),
    ),
    Mistake(
        "tail-dropped",
        "loses the rows that the longer parent has beyond the shorter parent's length",
        "give every row of both parents to one of the children",
        "Check where your crossover loop stops. It must run to the end of the longer parent.",
        [Variant(Part.CROSSOVER, tail=Tail.LOST)],
        _CROSS,
        (_TWO_ROWS, "1 2 0\n", "1 2 0\n"),
    ),
    Mistake(
        "halves",
        "cuts each parent in the middle and swaps the halves",
        "give the rows to the two children in turn",
        "In crossover, choose the child by whether the row's number is even.",
        [
            Variant(Part.CROSSOVER, changes_side=lambda source, length: source.row >= length // 2),
            Variant(
                Part.CROSSOVER, changes_side=lambda source, length: source.row >= (length + 1) // 2
            ),
        ],
        _CROSS,
        ("1 0 2\n", "1 2 0\n", "1 2 0\n"),
    ),
    Mistake(
        "evens-together",
        "gives the even rows of both parents to the first child, and all odd rows to the second",
        "give the first child the first parent's even rows and the second parent's odd rows",
        "In crossover, check the loop over the second parent. Its row 0 goes to the second child.",
        [Variant(Part.CROSSOVER, changes_side=lambda source, _: source.row % 2 != source.parent)],
        _CROSS,
        ("1 0 2\n", "1 2 0\n", "1 2 0\n"),
    ),
    Mistake(
        "children-swapped",
        "adds the two children in the wrong order",
        "first add the child that has the first parent's even rows, counting rows from 0",
        "In crossover, check which child gets row 0 of the first parent, and which is added first.",
        [Variant(Part.CROSSOVER, children_step=-1)],
        _CROSS,
        ("1 0 1\n", "1 1 0\n", "1 1 0\n"),
    ),
    Mistake(
        "not-resorted",
        "leaves a child's rows in the order in which they were added",
        "sort them by allocation, as it does for a file",
        "In crossover, add each row with the same sorted insert that you use when reading a file.",
        [Variant(Part.CROSSOVER, sort_child=unsorted)],
        _CROSS,
        ("1 2 0\n", _TWO_ROWS, "1 2 0\n"),
        INSERTIONS,
    ),
    Mistake(
        "not-merged",
        "keeps two rows that have the same allocation",
        "merge them into one row and add their weights",
        "Check the function that adds a row, and that both reading and crossover call it.",
        [
            Variant(Part.CROSSOVER, merge_child=unchanged),
            Variant(Part.READING, merge_child=unchanged, merge_file=unchanged),
            Variant(Part.READING, merge_file=unchanged),
        ],
        _CROSS,
        (_TWO_ROWS, "1 1 1\n", "1 2 0\n"),
        PLACINGS,
    ),
    Mistake(
        "stale-total",
        "gives a child its parent's total weight, so the child prints correctly but the next -o "
        "is wrong",
        "use the sum of the child's own weights",
        "In crossover, if a child starts as a copy of a parent, work out its total again.",
        [Variant(Part.SEQUENCE, child_total=lambda rows, parent: parent.total_weight)],
        "2 1 a.in b.in c.in -x 2 -o",
        ("3 0 1\n", "1 1 0\n2 0 1\n", "1 0 1\n"),
        SUMMINGS,
    ),
    Mistake(
        "pair-order",
        "crosses the pairs in the wrong order",
        "take them in the order (0,1), (0,2), ..., (1,2), (1,3) and so on",
        "Check the two loops of -x. The outer loop has the lower index, and both loops count up.",
        [
            Variant(Part.CROSSOVER, pair_order=lambda pair: (pair[1], pair[0])),
            Variant(Part.CROSSOVER, pair_order=lambda pair: (-pair[0], -pair[1])),
            Variant(Part.CROSSOVER, pair_order=lambda pair: (pair[0], -pair[1])),
        ],
        "1 a.in b.in c.in d.in e.in -x 4",
        ("1 1\n", "2 1\n", "1 1\n", "1 1\n", "1 1\n"),
    ),
    Mistake(
        "adjacent-pairs",
        "crosses only neighbours, such as (0,1) and (2,3)",
        "cross every pair among the first N individuals",
        "-x needs two loops: i over the first N individuals, and j from i + 1 to N - 1.",
        [
            Variant(Part.CROSSOVER, pair_up=lambda n: [(i, i + 1) for i in range(n - 1)]),
            Variant(Part.CROSSOVER, pair_up=lambda n: [(i, i + 1) for i in range(0, n - 1, 2)]),
        ],
        "1 a.in b.in c.in d.in -x 3",
        ("1 1\n",) * 4,
    ),
    Mistake(
        "both-way-pairs",
        "crosses each pair twice, as (0,1) and again as (1,0)",
        "cross each pair only once",
        "In the inner loop of -x, start j at i + 1, not at 0.",
        [
            Variant(Part.CROSSOVER, pair_up=lambda n: permutations(range(n), 2)),
            Variant(
                Part.CROSSOVER,
                pair_up=lambda n: [way for i, j in pairs_in_order(n) for way in ((i, j), (j, i))],
            ),
        ],
        "1 a.in b.in c.in -x 2",
        ("1 1\n",) * 3,
    ),
    Mistake(
        "cross-ignored",
        "adds no children for -x",
        "add two children for each pair among the first N individuals",
        "Check that you have written -x, and that it adds its children to the population.",
        [Variant(Part.CROSSOVER, pair_up=lambda n: ())],
        "1 a.in b.in c.in -x 2",
        ("1 1\n",) * 3,
    ),
)


_READING = (
    Mistake(
        "file-order",
        "does not keep a strategy's rows sorted",
        "sort the rows by allocation, smallest first, whatever their order in the file",
        "The function that adds a row must find its place among all the rows, not only compare "
        "it with the first.",
        [
            Variant(Part.READING, sort_file=unsorted),
            Variant(Part.READING, sort_file=against_first_row),
            Variant(Part.READING, sort_file=unsorted, sort_child=unsorted),
            Variant(
                Part.READING,
                sort_file=against_first_row,
                sort_child=against_first_row,
            ),
        ],
        "1 1 a.in",
        ("1 1 0\n1 0 1\n",),
        INSERTIONS,
    ),
    Mistake(
        "last-line-dropped",
        "loses the last line of a file, either always or when the file does not end with a newline",
        "read every line",
        "In your reading loop, test the value that fscanf or fgets returns. Do not test feof.",
        [
            Variant(Part.READING, loses_last_line=lambda entry: not entry.final_newline),
            Variant(Part.READING, loses_last_line=lambda entry: True),
        ],
        "1 a.in",
        ("1 1",),
    ),
    Mistake(
        "needs-final-newline",
        "refuses a file that does not end with a newline",
        "read such a file like any other",
        "Where you check the end of a line, accept the end of the file as well as a newline.",
        [Variant(Part.READING, refuses=lambda entry: not entry.final_newline)],
        "1 a.in",
        ("1 1",),
    ),
    Mistake(
        "last-line-doubled",
        "adds the last line of a file twice, which doubles its weight",
        "add each line once",
        "In your reading loop, test the value that fscanf or fgets returns. feof becomes true "
        "only after a read has failed, and by then you have added the old row again.",
        [
            Variant(Part.READING, repeats_last_line=lambda entry: entry.final_newline),
            Variant(Part.READING, repeats_last_line=lambda entry: True),
        ],
        "1 a.in",
        ("1 1\n",),
    ),
    Mistake(
        "first-row-only",
        "stores only the first row of each file",
        "store every row",
        "Check your reading loop, and that adding a row increases the strategy's size.",
        [Variant(Part.READING, most_rows=1)],
        "1 1 a.in",
        ("1 0 1\n1 1 0\n",),
    ),
    Mistake(
        "integer-weights",
        "turns weights into whole numbers, so 2.5 becomes 2",
        "keep the fraction, and print 2.500",
        "Every variable, parameter and format that holds a weight must be for a double.",
        [
            Variant(Part.READING, read_weights=cut_to_whole),
            Variant(Part.PRINTING, show_weights=cut_to_whole),
            Variant(Part.PRINTING, show_weights=rounded_to_whole),
        ],
        "1 a.in",
        ("2.5 1\n",),
    ),
    Mistake(
        "weights-normalised",
        "turns weights into probabilities",
        "keep and print the weights as they were read",
        "Find where you divide a weight by the total. Do that only to work out expected wins.",
        [
            Variant(
                Part.READING,
                finish_file=normalised,
                finish_child=normalised,
            ),
            Variant(Part.READING, finish_file=normalised),
            Variant(Part.CROSSOVER, finish_child=normalised),
            Variant(Part.PRINTING, show_scale=normalised),
        ],
        "1 a.in",
        ("2 1\n",),
    ),
    Mistake(
        "weight-replaced",
        "keeps only one of the weights when an allocation is repeated",
        "add the weights together",
        "In the function that adds a row, use += when the allocation is already there.",
        [
            variant
            for keep in (overwritten, first_kept)
            for variant in (
                Variant(Part.READING, merge_file=keep, merge_child=keep),
                Variant(Part.CROSSOVER, merge_child=keep),
                Variant(Part.READING, merge_file=keep),
            )
        ],
        "1 a.in",
        ("1 1\n1 1\n",),
        INSERTIONS,
    ),
    Mistake(
        "text-order",
        "sorts rows as text, so 10 comes before 9",
        "sort them as numbers",
        "Where you compare two allocations, compare their numbers and not strings.",
        [Variant(Part.READING, row_order=lambda allocation: tuple(map(str, allocation)))],
        "1 1 a.in",
        ("1 2 8\n1 10 0\n",),
    ),
    Mistake(
        "first-count-only",
        "compares two rows by their first unit count only",
        "go on to the next count when the first counts are equal",
        "Where you compare two allocations, return from the loop only when two counts differ.",
        [
            Variant(Part.READING, counts_sorted=1, counts_merged=1),
            Variant(Part.READING, counts_sorted=1),
        ],
        "1 1 1 a.in",
        ("1 0 1 0\n1 0 0 1\n",),
        PLACINGS,
    ),
    Mistake(
        "descending-rows",
        "sorts rows from largest to smallest",
        "sort them from smallest to largest",
        "Check the sign of the result where you compare two allocations.",
        [Variant(Part.READING, descending=True), Variant(Part.PRINTING, show_step=-1)],
        "1 1 a.in",
        ("1 0 1\n1 1 0\n",),
    ),
)


_ORDER_AND_DROP = (
    Mistake(
        "worst-first",
        "puts the worst individual first after -o",
        "put the best one first",
        "Check the sign of the result in the comparison that -o sorts with.",
        [Variant(Part.ORDER, direction=-1)],
        "2 1 a.in b.in -o",
        ("1 0 1\n", "1 1 0\n"),
    ),
    Mistake(
        "draw-as-loss",
        "counts a draw as 0 wins",
        "count it as half a win",
        "In expected wins, check the case of equal points. Remember that 1 / 2 is 0 in C.",
        [Variant(Part.ORDER, draw=0.0)],
        "1 1 1 a.in b.in c.in -o",
        ("1 0 2 0\n", "1 1 0 1\n", "1 1 1 0\n"),
        SUMMINGS,
    ),
    Mistake(
        "split-ignored",
        "does not split a battlefield on which both players have the same number of units",
        "give each player half of its value, even when both have 0 units there",
        "Where you score a battle, check the case of equal units.",
        [
            Variant(Part.ORDER, share=lambda value: 0),
            Variant(Part.ORDER, share=lambda value: value),
        ],
        "1 2 2 a.in b.in -o",
        ("1 1 0 0\n", "1 0 0 1\n"),
        SUMMINGS,
    ),
    Mistake(
        "integer-halves",
        "halves a value with integer division, so half of 3 becomes 1",
        "get 1.5",
        "Where you score a battle, write value / 2.0. Keep the points, and half of the total, in "
        "doubles.",
        [
            Variant(Part.ORDER, share=lambda value: value // 2),
            Variant(Part.ORDER, share=lambda value: value // 2, whole_target=True),
            Variant(Part.ORDER, whole_target=True),
        ],
        "1 1 1 a.in b.in c.in -o",
        ("1 2 0 0\n", "1 1 1 0\n", "1 0 1 1\n"),
        SUMMINGS,
    ),
    Mistake(
        "raw-weights",
        "uses weights as if they were probabilities when it works out expected wins",
        "first divide each weight by its strategy's total weight",
        "In expected wins, check what you multiply each battle's result by.",
        [Variant(Part.ORDER, divisor=lambda held: 1.0)],
        "2 1 a.in b.in c.in -o",
        ("3 1 1\n", "3 0 2\n", "1 2 0\n"),
        SUMMINGS,
    ),
    Mistake(
        "by-score",
        "ranks individuals by the points that they score",
        "rank them by the battles that they win",
        "In expected wins, a battle must count as 1, 0.5 or 0, however large the lead is.",
        [Variant(Part.ORDER, by_points=True)],
        "1 3 2 a.in b.in -o",
        ("1 0 1 1\n", "2 0 2 0\n1 2 0 0\n"),
    ),
    Mistake(
        "values-ignored",
        "counts every battlefield as 1 point",
        "count each battlefield's value, as given on the command line",
        "Where you score a battle, add the battlefield's value, and not 1.",
        [Variant(Part.ORDER, ignores_values=True)],
        "1 1 3 a.in b.in -o",
        ("1 1 1 0\n", "1 0 0 2\n"),
        SUMMINGS,
    ),
    Mistake(
        "later-opponents-only",
        "adds up an individual's wins only against those after it, or only against those before it",
        "add up its wins against every other individual",
        "In -o, the loop over the opponents must cover everyone. Do not start it at i + 1.",
        [Variant(Part.ORDER, opponents_side=1), Variant(Part.ORDER, opponents_side=-1)],
        "2 1 a.in b.in -o",
        ("1 0 1\n", "1 1 0\n"),
        SUMMINGS[:2],
    ),
    Mistake(
        "fitness-not-reset",
        "adds the wins of each -o to the fitness that is left from the -o before",
        "work out every fitness from 0 at each -o",
        "In -o, set each individual's fitness to 0 before you add up its wins.",
        [Variant(Part.SEQUENCE, resets_fitness=False)],
        "3 3 1 a.in b.in c.in d.in -o -d 1 -o",
        ("1 2 1 1\n", "1 2 0 2\n", "1 4 0 0\n", "1 0 3 1\n"),
        SUMMINGS,
    ),
    Mistake(
        "comparator-truncated",
        "turns fitness into an int when it sorts, so a lead of less than 1 counts as a tie",
        "compare the exact values",
        "In the comparison that -o sorts with, return (a < b) - (a > b), not (int) (b - a).",
        [
            Variant(Part.ORDER, rank=merge_sorted_by_whole_gaps),
            Variant(Part.ORDER, rank=insertion_sorted_by_whole_gaps),
            Variant(Part.ORDER, rank=by_whole_fitness),
        ],
        "2 1 a.in b.in -o",
        ("1 0 1\n", "1 0 1\n1 1 0\n"),
        SUMMINGS,
    ),
    Mistake(
        "order-ignored",
        "leaves the population in the same order after -o",
        "sort it by expected wins, best first",
        "Check that you have written -o, that it sorts the population and not a copy, and that "
        "your expected wins are not all equal.",
        [Variant(Part.ORDER, rank=left_in_place)],
        "2 1 a.in b.in -o",
        ("1 0 1\n", "1 1 0\n"),
    ),
    Mistake(
        "drops-front",
        "removes the first N individuals for -d N",
        "remove the last N",
        "In -d, free the last N individuals and leave the others where they are.",
        [Variant(Part.DROP, drops_front=True)],
        "1 1 a.in b.in -d 1",
        ("1 0 1\n", "1 1 0\n"),
    ),
    Mistake(
        "drop-keeps-n",
        "keeps the first N individuals for -d N",
        "remove the last N, and keep all the others",
        "In -d, the new size is the old size minus N.",
        [Variant(Part.DROP, keeps_count=True)],
        "1 a.in b.in c.in -d 1",
        ("1 1\n",) * 3,
    ),
    Mistake(
        "drop-off-by-one",
        "removes one individual too few or too many for -d N",
        "remove exactly N",
        "In -d, check where your loop starts and stops. The new size is the old size minus N.",
        [Variant(Part.DROP, drops_extra=-1), Variant(Part.DROP, drops_extra=1)],
        "1 a.in b.in -d 1",
        ("1 1\n",) * 2,
    ),
    Mistake(
        "drop-ignored",
        "removes nothing for -d N",
        "remove the last N individuals",
        "Check that you have written -d, and that it reduces the population's size.",
        # It decides the rest too, so that it excludes the other mistakes of -d.
        [Variant(Part.DROP, drops=False, drops_front=False, keeps_count=False, drops_extra=0)],
        "1 a.in b.in -d 1",
        ("1 1\n", "1 1\n"),
    ),
)

MISTAKES = (*_CROSSOVER, *_READING, *_ORDER_AND_DROP)
