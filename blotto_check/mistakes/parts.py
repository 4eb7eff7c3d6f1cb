"""The parts of the BlottoGA assignment, in the order in which they build on each other."""

from enum import StrEnum


class Part(StrEnum):
    READING = "reading"
    PRINTING = "printing"
    DROP = "drop"
    CROSSOVER = "crossover"
    ORDER = "order"
    SEQUENCE = "sequence"
    BAD_INPUT = "bad-input"
    MEMORY = "memory"
