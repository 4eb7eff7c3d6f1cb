"""Which part each wrong output counts against. One fault fails one part."""

from collections.abc import Sequence

from blotto_check.mistakes import BY_ID, Mistake
from blotto_check.mistakes.parts import Part
from blotto_check.output.ties import Target
from blotto_check.program.examination import Example, Named, PartResult, Status
from blotto_check.program.ga.inquiry import Inquiry
from blotto_check.program.ga.observation import Fit, Observation
from blotto_core.errors import counted, listed
from blotto_core.roster import Entry

_OPERATIONS = (Part.DROP, Part.CROSSOVER, Part.ORDER)
# A part is hidden if even this, the grossest mistake in it, would not have shown.
_GROSSEST = {Part.DROP: "drops-front", Part.CROSSOVER: "copies-parents", Part.ORDER: "worst-first"}


def example_of(observation: Observation) -> Example:
    failure = observation.trial.outcome.failure
    note = f"The program {failure}." if failure else ""
    return Example(observation.trial, note, observation.expected)


def _is_plain(entry: Entry) -> bool:
    whole = all(weight.is_integer() for _, weight in entry.rows)
    return whole and entry.final_newline and entry.rows == entry.strategy.rows


class Blame:
    def __init__(self, inquiry: Inquiry, observations: Sequence[Observation]) -> None:
        self.inquiry, self.guess, self.observations = inquiry, inquiry.guess, observations
        self.unexplained = [
            each for each in observations if each.is_wrong and each.fit(self.guess) is Fit.NO
        ]
        self.misread = [
            each
            for each in self._unexplained_in(Part.READING)
            if all(map(_is_plain, each.run.entries))
            and not any("." in text for _, text in each.trial.probe.files)
        ]
        """Files of the kind that the other parts are given, which come out wrong on their own."""

    def _unexplained_in(self, *parts: Part) -> list[Observation]:
        return [each for each in self.unexplained if each.part in parts]

    def _inputs_survive(self, observation: Observation) -> bool:
        """One operation leaves its inputs as they were, so its output shows how they were read."""
        model, target = self.guess.model, Target(observation.transcript)
        inputs = [model.show(model.load(entry)) for entry in observation.run.entries]
        found = [[target.accepts(n, rows) for rows in inputs] for n in range(target.end)]
        return bool(found) and (all(map(any, found)) or all(map(any, zip(*found, strict=True))))

    def _is_tainted(self, each: Observation) -> bool:
        """Whether an earlier part's fault could be why this output is unexplained."""
        if each.part == Part.READING:
            return False
        if each.part == Part.PRINTING:
            return bool(self._unexplained_in(Part.READING))
        if each.part == Part.SEQUENCE:
            affected = each.predicted(self.guess) != each.expected
            return affected or bool(self.misread or self._unexplained_in(*_OPERATIONS))
        if not each.has_rows:
            return any(not other.has_rows for other in self.misread)
        return bool(self.misread) and not self._inputs_survive(each)

    def _is_hidden(self, part: Part, own: Sequence[Observation]) -> bool:
        if part == Part.SEQUENCE:
            return any(each.is_wrong for each in own)
        if part not in _GROSSEST or not any(each.is_wrong for each in own):
            return False
        mistake = BY_ID[_GROSSEST[part]]
        worse = self.guess.adding(mistake, mistake.forms[0], {})
        return not any(each.explained_by(self.guess) and each.fit(worse) is Fit.NO for each in own)

    def _named(self, mistake: Mistake) -> Named:
        example = example_of(self.inquiry.smallest_showing(mistake))
        return Named(mistake.id, mistake.explanation, mistake.where, example)

    def _either(self, mistake: Mistake) -> str:
        rivals = [rival for rival in self.inquiry.rivals if mistake not in rival.mistakes]
        names = [mistake.id, *(rival.forms[-1][0].id for rival in rivals)]
        return f"It is {' or '.join(names)}: no input that was tried tells them apart."

    def result(self, part: Part, earlier: Sequence[PartResult]) -> PartResult:
        own = [each for each in self.observations if each.part == part]
        mistakes = [mistake for mistake, form in self.guess.forms if form.part == part]
        unexplained = [each for each in self._unexplained_in(part) if not self._is_tainted(each)]
        wrong = sum(each.is_wrong for each in own)
        if mistakes or unexplained:
            return self._failed(part, mistakes, unexplained, f"{wrong} of {len(own)}")
        failed = listed(
            [each.name for each in earlier if each.status == Status.FAIL] or ["printing"]
        )
        if self._is_hidden(part, own):
            return PartResult(
                part.value, Status.BLOCKED, f"It is hidden by the faults in {failed}."
            )
        allowing = f", allowing for the faults in {failed}" if wrong else ""
        right = sum(each.explained_by(self.guess) for each in own)
        return PartResult(part.value, Status.PASS, f"Right on {counted(right, 'input')}{allowing}.")

    def _failed(
        self, part: Part, mistakes: list[Mistake], unexplained: list[Observation], share: str
    ) -> PartResult:
        named = tuple(self._named(each) for each in mistakes if self.inquiry.is_certain(each))
        doubtful = [each for each in mistakes if not self.inquiry.is_certain(each)]
        facts = [self._either(each) for each in doubtful]
        example = example_of(self.inquiry.smallest_showing(doubtful[0])) if doubtful else None
        if unexplained:
            example = example_of(self.inquiry.smallest_unexplained(unexplained))
            facts.append(f"No known mistake explains {counted(len(unexplained), 'output')}.")
            cases = dict.fromkeys(filter(None, (each.trial.probe.about for each in unexplained)))
            if 0 < len(cases) <= 4:
                facts.append(f"It goes wrong with {listed(list(cases))}.")
        detail = f"Wrong on {share} inputs."
        return PartResult(part.value, Status.FAIL, detail, named, tuple(facts), example)
