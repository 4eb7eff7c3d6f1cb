"""A course's rules the slow way, in exact fractions, sharing no code with the product.

`rules` is a dict with a course file's keys. A strategy is a dict from allocation to weight.
"""

import json
from fractions import Fraction
from functools import lru_cache

from hypothesis import strategies as st

from tests import naive


def points(values, own, other, rules):
    """Both sides' points."""
    score, in_a_row = [Fraction(0), Fraction(0)], [0, 0]
    for field, value in enumerate(values):
        lead, ratio = (rules.get(key, 1) for key in ("lead", "ratio"))
        lead, ratio = (each[field] if isinstance(each, list) else each for each in (lead, ratio))
        units = own[field], other[field]
        takes = [a - b >= lead and a > Fraction(str(ratio)) * b for a, b in (units, units[::-1])]
        for side in (0, 1):
            in_a_row[side] = in_a_row[side] + 1 if takes[side] else 0
            score[side] += value * takes[side]
            if not any(takes) and rules.get("ties") != "nobody":
                score[side] += Fraction(value, 2)
        if rules.get("streak") in in_a_row:
            score[in_a_row.index(rules["streak"])] += sum(values[field + 1 :])
            break
        if "first_to" in rules and max(score) >= rules["first_to"]:
            break
    return tuple(score)


def payoff(values, own, other, rules, objective="win"):
    return _payoff(tuple(values), tuple(own), tuple(other), json.dumps(rules), objective)


@lru_cache(maxsize=100_000)
def _payoff(values, own, other, rules_as_json, objective):
    mine, theirs = points(values, own, other, json.loads(rules_as_json))
    return mine if objective == "score" else Fraction(1 + (mine > theirs) - (mine < theirs), 2)


def expected(values, first, second, rules, objective="win"):
    first, second = naive.whole_weights(first), naive.whole_weights(second)
    total = sum(first.values()) * sum(second.values())
    terms = (
        p * q * payoff(values, own, other, rules, objective)
        for own, p in first.items()
        for other, q in second.items()
    )
    return sum(terms) / total


def children(first, second, rules):
    if rules.get("crossover") != "halves":
        return naive.children(first, second)
    rows = [[], []]
    for side, parent in enumerate((first, second)):
        for number, row in enumerate(sorted(parent.items())):
            rows[side if number < len(parent) // 2 else 1 - side].append(row)
    return [naive.strategy(each) for each in rows]


def run(values, population, operations, rules):
    population = list(population)
    for kind, count in operations:
        if kind == "-o":
            scores = [
                sum(expected(values, a, b, rules) for j, b in enumerate(population) if i != j)
                for i, a in enumerate(population)
            ]
            order = sorted(range(len(population)), key=lambda i, scores=scores: -scores[i])
            population = [population[i] for i in order]
        elif kind == "-d":
            del population[-count:]
        else:
            for i in range(count):
                for j in range(i + 1, count):
                    if j == i + 1 or rules.get("pairs") != "neighbours":
                        population += children(population[i], population[j], rules)
    return population


def printed(population, rules):
    text, decimals = "", rules.get("decimals", 3)
    for number, member in enumerate(population):
        text += f"INDIVIDUAL {number}\n"
        for allocation, weight in sorted(member.items()):
            text += f"{list(allocation)} {float(weight):.{decimals}f}\n"
    return text


@st.composite
def battle_rules(draw, values):
    def one_or_each(numbers):
        return numbers | st.lists(numbers, min_size=len(values), max_size=len(values))

    ending = draw(st.sampled_from([{}, {"streak": len(values)}, {"first_to": sum(values) + 1}]))
    optional = {
        "lead": one_or_each(st.integers(1, 3)),
        "ratio": one_or_each(st.sampled_from([1, 1.1, 1.5, 3])),
        "ties": st.sampled_from(["split", "nobody"]),
    }
    required = {key: st.integers(1, most) for key, most in ending.items()}
    return draw(st.fixed_dictionaries(required, optional=optional))
