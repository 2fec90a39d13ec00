"""What the search hands over, and its form as JSON data. Nothing here is trusted: the kernel checks what it says."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from flint import fmpq

from pacsym.terms.term import Term, literal, var
from pacsym.values.evaluator import Undefined
from pacsym.values.models import Model
from pacsym.values.structures import Structure


@dataclass(frozen=True)
class Proof:
    """A rule, its arguments, and a proof for each subgoal that it leaves."""

    rule: str
    data: tuple[Term, ...] = ()
    parts: tuple[Proof, ...] = ()

    def walk(self) -> Iterator[Proof]:
        yield self
        for part in self.parts:
            yield from part.walk()


def in_the_calculus(proof: Proof) -> Proof:
    """Opens a proof by the rules in `wide/`. Release 2 wrote no argument, and left the first language as it was."""
    return Proof("wide", (Term("text", (), "unfolded"),), (proof,))


@dataclass(frozen=True)
class Certificate:
    """A proof for "proved" and "vacuous"; closed terms for the variables, and perhaps a model, for the other two."""

    verdict: str
    proof: Proof | None = None
    values: dict[Term, Term] = field(default_factory=dict)
    model: Any = None
    lemmas: tuple[tuple[Term, Proof], ...] = ()  # scalar conditions that the model needs, each with its proof

    def to_data(self) -> dict[str, Any]:
        """Terms stand once each in a table, as [operator, value, positions of the arguments...]."""
        table: list[list[Any]] = []
        positions: dict[Term, int] = {}

        def place(term: Term) -> int:
            if term not in positions:
                value = [term.name, place(term.sort)] if term.op == "var" else term.value
                table.append([term.op, str(value) if term.op == "num" else value, *map(place, term.args)])
                positions[term] = len(table) - 1
            return positions[term]

        def tree(proof: Proof) -> list[Any]:
            return [proof.rule, list(map(place, proof.data)), list(map(tree, proof.parts))]

        lemmas = [[place(condition), tree(proof)] for condition, proof in self.lemmas]
        return {
            "verdict": self.verdict,
            "proof": self.proof and tree(self.proof),
            "values": [[place(name), place(value)] for name, value in self.values.items()],
            "model": self.model and self.model.as_json(),
            "terms": table,
        } | ({"lemmas": lemmas} if lemmas else {})

    @staticmethod
    def from_data(data: Any) -> Certificate:
        """Raises ValueError if the data has another shape."""
        terms: list[Term] = []

        def tree(rule: str, arguments: list[int], parts: list[Any]) -> Proof:
            return Proof(rule, tuple(terms[at] for at in arguments), tuple(tree(*part) for part in parts))

        try:
            for op, value, *args in data["terms"]:
                if op in ("var", "num"):
                    terms.append(var(value[0], terms[value[1]]) if op == "var" else literal(fmpq(value)))
                else:
                    terms.append(Term(op, tuple(terms[at] for at in args), _frozen(value)))
            model = data["model"] and (Structure if "symbols" in data["model"] else Model).from_json(data["model"])
            values = {terms[name]: terms[value] for name, value in data["values"]}
            lemmas = tuple((terms[at], tree(*proof)) for at, proof in data.get("lemmas", ()))
            return Certificate(data["verdict"], data["proof"] and tree(*data["proof"]), values, model, lemmas)
        except (LookupError, TypeError, AttributeError, ArithmeticError, RecursionError) as error:
            raise ValueError(f"the certificate is damaged ({error!r})") from None


@dataclass(frozen=True)
class Judgement:
    verdict: str
    cites: frozenset[str] = frozenset()
    methods: tuple[str, ...] = ()  # the enumerations and other computations that it rests on
    undefined: Undefined | None = None
    borrows: bool = False  # the proof was granted more than the step shows


def _frozen(value: Any) -> Any:
    """JSON has made a list of each tuple, as in the table that `load` carries."""
    return tuple(map(_frozen, value)) if isinstance(value, list | tuple) else value
