"""A finite model as plain data, with its tables and its JSON."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from flint import arb, fmpq

Table = tuple[str, list[str], list[list[str]]]  # title, header, rows

# How a learner may choose: it takes the member whose score is least.
CRITERIA = {
    "the least emp": lambda emp, risk: emp,
    "the largest emp": lambda emp, risk: -emp,
    "the largest risk - emp": lambda emp, risk: emp - risk,
    "the largest emp - risk": lambda emp, risk: risk - emp,
    "the largest abs(emp - risk)": lambda emp, risk: -abs(emp - risk),
    "the largest risk": lambda emp, risk: -risk,
}


class Example(NamedTuple):
    """A labelled point that the distribution can give."""

    input: int
    label: int
    probability: fmpq


class Classifier(NamedTuple):
    """`copies` classifiers that give these labels to the listed inputs, and differ only at inputs never drawn."""

    labels: tuple[int, ...]
    copies: int = 1


@dataclass
class Model:
    """What the names that are not numbers stand for. Classifiers are referred to by their place in the list.

    The samples, the sequences and the table of `weights` are independent of each other. Ties go to the classifier
    that is listed first.
    """

    examples: list[Example] = field(default_factory=list)
    classifiers: list[Classifier] = field(default_factory=list)
    classes: dict[str, list[int]] = field(default_factory=dict)
    hypotheses: dict[str, int] = field(default_factory=dict)
    learners: dict[str, str] = field(default_factory=dict)  # a key of CRITERIA
    on_inputs: dict[str, list[Any]] = field(default_factory=dict)  # regions and features, a value for each input
    weights: list[fmpq] = field(default_factory=list)  # the probabilities of the outcomes
    on_outcomes: dict[str, list[Any]] = field(default_factory=dict)  # events and random variables
    sequences: dict[str, list[tuple[fmpq, fmpq]]] = field(default_factory=dict)  # each value with its probability
    functions: dict[str, list[fmpq]] = field(default_factory=dict)  # coefficients, from the constant up
    working: list[Table] = field(default_factory=list)  # how the step comes out

    def risk(self, classifier: int) -> fmpq:
        return sum((example.probability for example in self.examples if self.errs(classifier, example)), fmpq(0))

    def errs(self, classifier: int, example: Example) -> bool:
        return self.classifiers[classifier].labels[example.input] != example.label

    def is_sound(self) -> bool:
        """Are the laws laws, the labels signs and the classes sets?"""
        laws = [[example.probability for example in self.examples], self.weights]
        laws += [[probability for _, probability in law] for law in self.sequences.values()]
        labels = {label for classifier in self.classifiers for label in classifier.labels}
        places = [*self.hypotheses.values(), *(place for members in self.classes.values() for place in members)]
        whole = [*places, *labels, *(each.copies for each in self.classifiers), *(x.input for x in self.examples)]
        return (
            all(type(number) is int for number in whole)
            and all(min(law) > 0 and sum(law) == 1 for law in laws if law)
            and all(self.sequences.values())
            and bool(self.examples or not (self.classifiers or self.on_inputs))
            and all(0 <= place < len(self.classifiers) for place in places)
            and all(example.input >= 0 for example in self.examples)
            and len({len(classifier.labels) for classifier in self.classifiers}) <= 1
            and all(len(values) == len(self.weights) > 0 for values in self.on_outcomes.values())
            and labels | {example.label for example in self.examples} <= {-1, 1}
            and all(classifier.copies >= 1 for classifier in self.classifiers)
            and all(members and members == sorted(set(members)) for members in self.classes.values())
            and len({classifier.labels for classifier in self.classifiers}) == len(self.classifiers)
        )

    def as_json(self) -> dict[str, Any]:
        """Rationals are strings. `tables` is for reading, and is not read back."""
        parts = {name: _plain(part) for name, part in vars(self).items() if part and name != "working"}
        return parts | {"tables": [dict(zip(("title", "header", "rows"), t, strict=True)) for t in self.tables()]}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Model:
        def columns(name: str) -> dict[str, list[Any]]:
            found = data.get(name, {})
            return {key: [x if isinstance(x, bool) else fmpq(x) for x in values] for key, values in found.items()}

        return cls(
            [Example(x["input"], x["label"], fmpq(x["probability"])) for x in data.get("examples", [])],
            [Classifier(tuple(h["labels"]), h["copies"]) for h in data.get("classifiers", [])],
            data.get("classes", {}),
            data.get("hypotheses", {}),
            data.get("learners", {}),
            columns("on_inputs"),
            [fmpq(weight) for weight in data.get("weights", [])],
            columns("on_outcomes"),
            {name: [(fmpq(x), fmpq(p)) for x, p in law] for name, law in data.get("sequences", {}).items()},
            columns("functions"),
        )

    def tables(self) -> list[Table]:
        tables: list[Table] = []
        if self.examples:
            rows = [
                [self.example_name(example), cell(example.probability)]
                + [cell(values[example.input]) for values in self.on_inputs.values()]
                for example in self.examples
            ]
            tables.append(("The distribution", ["input and label", "probability", *self.on_inputs], rows))
        if self.classifiers:
            tables.append(self._classifier_table())
        if self.learners:
            rows = [[name, f"the first member with {criterion}"] for name, criterion in self.learners.items()]
            tables.append(("The learners", ["learner", "chooses"], rows))
        shown = [
            set(self.on_outcomes) <= set(header) and len(rows) == len(self.weights) for _, header, rows in self.working
        ]
        if self.on_outcomes and not any(shown):
            rows = [list(map(cell, row)) for row in zip(self.weights, *self.on_outcomes.values(), strict=True)]
            tables.append(("The outcomes", ["probability", *self.on_outcomes], rows))
        for name, law in self.sequences.items():
            tables.append((f"Each {name}[i]", ["probability", "value"], [[cell(p), cell(x)] for x, p in law]))
        if self.functions:
            rows = [[f"{name}(x)", _polynomial(coefficients)] for name, coefficients in self.functions.items()]
            tables.append(("The functions", ["function", "value"], rows))
        return tables + self.working

    @staticmethod
    def example_name(example: Example) -> str:
        return f"x{example.input + 1}{_sign(example.label)}"

    def _classifier_table(self) -> Table:
        inputs = [f"x{position + 1}" for position in range(len(self.classifiers[0].labels))]
        copied = any(classifier.copies > 1 for classifier in self.classifiers)
        rows = []
        for place, classifier in enumerate(self.classifiers):
            roles = [f"in {name}" for name, members in self.classes.items() if place in members]
            roles += [f"is {name}" for name, chosen in self.hypotheses.items() if chosen == place]
            counts = [cell(self.risk(place)), *([str(classifier.copies)] if copied else [])]
            rows.append([f"h{place + 1}", *map(_sign, classifier.labels), *counts, ", ".join(roles)])
        title = "The classifiers" + (" (copies differ only at inputs that are never drawn)" if copied else "")
        return title, ["classifier", *inputs, "risk", *(["copies"] if copied else []), "role"], rows


def cell(value: Any) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, fmpq) and value.height_bits() <= 64:
        return str(value)
    return "about " + arb(value).str(6, radius=False)


def _sign(label: int) -> str:
    return "+" if label > 0 else "-"


def _polynomial(coefficients: list[fmpq]) -> str:
    powers = ["", "x", *(f"x^{degree}" for degree in range(2, len(coefficients)))]
    parts = [
        power if c == 1 and power else f"{c}*{power}".rstrip("*")
        for c, power in zip(coefficients, powers, strict=False)
        if c != 0
    ]
    return " + ".join(reversed(parts)).replace("+ -", "- ") or "0"


def _plain(part: Any) -> Any:
    if isinstance(part, Example | Classifier):
        return _plain(part._asdict())
    if isinstance(part, dict):
        return {key: _plain(value) for key, value in part.items()}
    if isinstance(part, list | tuple):
        return [_plain(item) for item in part]
    return str(part) if isinstance(part, fmpq) else part
