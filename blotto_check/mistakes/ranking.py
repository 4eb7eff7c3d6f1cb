"""Mistakes in -o and -d."""

from blotto_check.mistakes import faulty_steps
from blotto_check.mistakes.entry import Form, Mistake
from blotto_check.mistakes.parts import Part

MISTAKES = (
    Mistake(
        "worst-first",
        "-o puts the worst strategy first.",
        "The sign of the comparison that -o sorts with.",
        [Form(Part.ORDER, direction=-1)],
        "2 1 a.in b.in -o",
        ("1 0 1\n", "1 1 0\n"),
    ),
    Mistake(
        "draw-as-loss",
        "A drawn game counts for nothing; it is half a win.",
        "Expected wins: the case of equal points, and any integer division of 1 by 2.",
        [Form(Part.ORDER, draw=0.0)],
        "1 1 1 a.in b.in c.in -o",
        ("1 0 2 0\n", "1 1 0 1\n", "1 1 1 0\n"),
        faulty_steps.SUMMINGS,
    ),
    Mistake(
        "split-ignored",
        "A battlefield with equal units is not split between the players.",
        "Scoring a game: equal units, 0 and 0 too, give each half the value.",
        [Form(Part.ORDER, share=lambda value: 0), Form(Part.ORDER, share=lambda value: value)],
        "1 2 2 a.in b.in -o",
        ("1 1 0 0\n", "1 0 0 1\n"),
        faulty_steps.SUMMINGS,
    ),
    Mistake(
        "integer-halves",
        "A value is halved in integers, so half of 3 is 1 and not 1.5.",
        "Scoring a game: write value / 2.0, and keep points and half the total in doubles.",
        [
            Form(Part.ORDER, share=lambda value: value // 2),
            Form(Part.ORDER, share=lambda value: value // 2, whole_target=True),
            Form(Part.ORDER, whole_target=True),
        ],
        "1 1 1 a.in b.in c.in -o",
        ("1 2 0 0\n", "1 1 1 0\n", "1 0 1 1\n"),
        faulty_steps.SUMMINGS,
    ),
    Mistake(
        "raw-weights",
        "Expected wins use the weights as if they were probabilities.",
        "Expected wins: divide each weight by its strategy's total.",
        [Form(Part.ORDER, divisor=lambda held: 1.0)],
        "2 1 a.in b.in c.in -o",
        ("3 1 1\n", "3 0 2\n", "1 2 0\n"),
        faulty_steps.SUMMINGS,
    ),
    Mistake(
        "by-score",
        "-o ranks by points scored; it should rank by games won.",
        "Expected wins: a game adds 1, 1/2 or 0, whatever its margin.",
        [Form(Part.ORDER, by_points=True)],
        "1 3 2 a.in b.in -o",
        ("1 0 1 1\n", "2 0 2 0\n1 2 0 0\n"),
    ),
    Mistake(
        "comparator-truncated",
        "Fitness is cut to an int when it is compared, so a lead of less than 1 counts as a tie.",
        "The comparison that -o sorts with: return (a < b) - (a > b), never (int) (b - a).",
        [
            Form(Part.ORDER, rank=faulty_steps.merge_sorted_by_whole_gaps),
            Form(Part.ORDER, rank=faulty_steps.insertion_sorted_by_whole_gaps),
            Form(Part.ORDER, rank=faulty_steps.by_whole_fitness),
        ],
        "2 1 a.in b.in -o",
        ("1 0 1\n", "1 0 1\n1 1 0\n"),
        faulty_steps.SUMMINGS,
    ),
    Mistake(
        "order-ignored",
        "-o leaves the population in the order that it had.",
        "Whether -o is written yet, sorts the population itself and not a copy, and gets "
        "expected wins that differ.",
        [Form(Part.ORDER, rank=faulty_steps.left_in_place)],
        "2 1 a.in b.in -o",
        ("1 0 1\n", "1 1 0\n"),
    ),
    Mistake(
        "drops-front",
        "-d removes strategies from the front; it should remove the last ones.",
        "-d: free the last N and leave the others where they are.",
        [Form(Part.DROP, survivors=lambda count: slice(count, None))],
        "1 1 a.in b.in -d 1",
        ("1 0 1\n", "1 1 0\n"),
    ),
    Mistake(
        "drop-ignored",
        "-d removes nothing.",
        "Whether -d is written yet, and whether it lowers the population's size.",
        [Form(Part.DROP, survivors=lambda count: slice(None))],
        "1 a.in b.in -d 1",
        ("1 1\n", "1 1\n"),
    ),
)
