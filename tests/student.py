"""A student's BlottoGA, written apart from the product, with mistakes that can be switched on.

As a program: student.py MISTAKE,MISTAKE VALUE... FILE... [OPERATION...]
"""

import sys
from fractions import Fraction
from pathlib import Path


class Student:
    def __init__(self, values, bugs):
        self.values, self.bugs = values, set(bugs)

    def goes_before(self, new, old):
        if "text-order" in self.bugs:
            new, old = str(new), str(old)
        if "first-count-only" in self.bugs:
            new, old = new[:1], old[:1]
        return new > old if "descending-rows" in self.bugs else new < old

    def add(self, rows, counts, weight, in_child):
        if not (in_child and "not-merged" in self.bugs):
            for row in rows:
                if row[0] == counts or ("first-count-only" in self.bugs and row[0][0] == counts[0]):
                    row[1] = weight + (0 if "weight-replaced" in self.bugs else row[1])
                    return
        place = 0
        while place < len(rows) and not self.goes_before(counts, rows[place][0]):
            place += 1
        if ("not-resorted" if in_child else "file-order") in self.bugs:
            place = len(rows)
        rows.insert(place, [counts, weight])

    def finish(self, rows):
        total = sum(weight for _, weight in rows)
        if "weights-normalised" in self.bugs:
            return {"rows": [[counts, weight / total] for counts, weight in rows], "total": 1}
        return {"rows": rows, "total": total}

    def read(self, text):
        lines = text.split("\n")
        if "last-line-dropped" in self.bugs:
            lines.pop()
        if "last-line-doubled" in self.bugs and text.endswith("\n"):
            lines.append(text.splitlines()[-1])
        rows = []
        for line in filter(None, lines[:1] if "first-row-only" in self.bugs else lines):
            weight, *counts = line.split()
            if "integer-weights" in self.bugs:
                weight = int(float(weight))
            self.add(rows, [int(count) for count in counts], Fraction(weight), False)
        return self.finish(rows)

    def play(self, mine, theirs):
        points = 0
        values = [1] * len(mine) if "values-ignored" in self.bugs else self.values
        for value, a, b in zip(values, mine, theirs, strict=True):
            if a > b:
                points += 2 * value
            elif a == b and "split-ignored" not in self.bugs:
                points += value - value % 2 if "integer-halves" in self.bugs else value
        if "by-score" in self.bugs:
            return points
        if points == sum(values):
            return 0 if "draw-as-loss" in self.bugs else Fraction(1, 2)
        return int(points > sum(values))

    def wins(self, one, other):
        scale = 1 if "raw-weights" in self.bugs else one["total"] * other["total"] or 1
        against = (
            p * sum(q * result for b, q in other["rows"] if (result := self.play(a, b)))
            for a, p in one["rows"]
        )
        return sum(against) / Fraction(scale)

    def cross(self, parents):
        shorter = min(len(parent["rows"]) for parent in parents)
        made = [[], []]
        for side, parent in enumerate(parents):
            for number, (counts, weight) in enumerate(parent["rows"]):
                swap = number >= len(parent["rows"]) // 2 if "halves" in self.bugs else number % 2
                if "evens-together" in self.bugs:
                    swap = number % 2 != side
                if "copies-parents" in self.bugs or (
                    number >= shorter and "tail-not-crossed" in self.bugs
                ):
                    swap = False
                if number < shorter or "tail-dropped" not in self.bugs:
                    self.add(made[1 - side if swap else side], counts, weight, True)
        children = [self.finish(rows) for rows in made]
        if "stale-total" in self.bugs:
            for child, parent in zip(children, parents, strict=True):
                child["total"] = parent["total"]
        return children[::-1] if "children-swapped" in self.bugs else children

    def order(self, people):
        sign = -1 if "worst-first" in self.bugs else 1
        for n, p in enumerate(people):
            others = people[n if "later-opponents-only" in self.bugs else 0 :]
            left = p.get("fitness", 0) if "fitness-not-reset" in self.bugs else 0
            p["fitness"] = left + sum(self.wins(p, q) for q in others if q is not p)
        scores = {id(p): sign * p["fitness"] for p in people}
        if "comparator-truncated" not in self.bugs:
            return sorted(people, key=lambda p: -scores[id(p)])
        people = list(people)
        for end in range(len(people)):
            for i in range(end, 0, -1):
                if int(scores[id(people[i])] - scores[id(people[i - 1])]) <= 0:
                    break
                people[i - 1], people[i] = people[i], people[i - 1]
        return people

    def pairs(self, count):
        pairs = [(i, j) for i in range(count) for j in range(count) if i != j]
        if "both-way-pairs" not in self.bugs:
            pairs = [(i, j) for i, j in pairs if i < j]
        if "adjacent-pairs" in self.bugs:
            pairs = [(i, j) for i, j in pairs if j == i + 1]
        if "pair-order" in self.bugs:
            pairs.sort(key=lambda pair: pair[::-1])
        return [] if "cross-ignored" in self.bugs else pairs

    def run(self, texts, words):
        if "needs-final-newline" in self.bugs and not all(text.endswith("\n") for text in texts):
            return ""
        people = [self.read(text) for text in texts]
        words = iter(words)
        for word in words:
            count = 0 if word == "-o" else int(next(words))
            if count + (word == "-d") > len(people):
                return ""
            if word == "-o" and "order-ignored" not in self.bugs:
                people = self.order(people)
            elif word == "-d" and "drop-ignored" not in self.bugs:
                if "drop-keeps-n" in self.bugs:
                    count = len(people) - count
                count -= "drop-off-by-one" in self.bugs
                people = (
                    people[count:] if "drops-front" in self.bugs else people[: len(people) - count]
                )
            elif word == "-x":
                for i, j in self.pairs(count):
                    people += self.cross([people[i], people[j]])
        return "".join(
            f"INDIVIDUAL {number}\n" + "".join(f"{c} {float(w):.3f}\n" for c, w in person["rows"])
            for number, person in enumerate(people)
        )


if __name__ == "__main__":
    bugs, *words = sys.argv[1:]
    files = [word for word in words if word.endswith(".in")]
    values = [int(word) for word in words[: words.index(files[0])]]
    texts = [Path(file).read_text() for file in files]
    print(Student(values, bugs.split(",")).run(texts, words[len(values) + len(files) :]), end="")
