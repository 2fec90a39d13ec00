"""A claim and its facts, from nodes to terms: parse, find the symbols, infer their types, then build."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from pacsym.notes.meaning.classes import classes_in, with_classes
from pacsym.notes.meaning.conventions import settle_dimension, take_conventions
from pacsym.notes.meaning.dependence import Dependence
from pacsym.notes.meaning.evidence import hinted, shown_by, signs_by_habit
from pacsym.notes.meaning.indices import Integers
from pacsym.notes.meaning.inference import Inference
from pacsym.notes.meaning.laws import Builder
from pacsym.notes.meaning.products import RaisedIndex
from pacsym.notes.meaning.rewriting import spelt_out, with_ghost
from pacsym.notes.meaning.said import Meaning, Said, Setting
from pacsym.notes.meaning.symbols import Table, is_about_laws
from pacsym.readers.kinds import within_limits
from pacsym.readers.latex.expressions.alphabet import OPEN_INDICES
from pacsym.readers.latex.expressions.grammar import statement
from pacsym.readers.latex.expressions.lexicon import Head, Lexicon, own_letters, raised_names, uses
from pacsym.readers.latex.expressions.means import only_law
from pacsym.readers.latex.expressions.names import spelling
from pacsym.readers.latex.expressions.tree import Expr, Name, parts
from pacsym.readers.latex.nodes import Unreadable, walk
from pacsym.terms import types
from pacsym.terms.errors import InputError
from pacsym.terms.printing import show
from pacsym.terms.term import Term, as_rational, subterms, variables
from pacsym.terms.types import IllTyped
from pacsym.terms.typing import in_sorts, kind_of, type_of

_OF_LAWS = ("rademacher", "iid", "independent", "copied", "ghost")
MAX_READINGS = 4
MAX_INSTANCES = 2  # of a fact about a matrix


def read(claim: Said, facts: Sequence[Said], setting: Setting) -> list[Meaning]:
    """One meaning for each way in which a careful reader could take the claim. Raises `Unreadable`."""
    try:
        return _Step(claim, facts, setting).readings()
    except InputError as error:
        raise Unreadable(error.message) from None
    except RecursionError:
        raise Unreadable("the formula is nested too deeply") from None


class _Step:
    def __init__(self, claim: Said, facts: Sequence[Said], setting: Setting) -> None:
        self.claim, self.facts, self.setting = claim, facts, setting
        self.hints = hinted(setting.hints)
        self.evidence = list(dict.fromkeys(clue for nodes in setting.around for clue in shown_by(nodes)))
        self.classes = classes_in(setting.around)
        applied: dict[Head, bool] = {}
        for nodes in (*reversed(setting.around), *(fact.nodes for fact in reversed(facts))):
            # An f that is added to another is still a function.
            functions = {head for head in uses(nodes) if applied.get(head) and head[0].among("fgφϕψℓ")}
            applied |= uses(nodes) | dict.fromkeys(functions, True)
        for clue in reversed(self.hints):
            if clue.kind in ("function", "real", "integer") and not clue.called:
                applied[clue.name, clue.indexed] = clue.kind == "function"
        scope = setting.comments.context.scope
        declared = {name: kind_of(variable) for name, variable in scope.variables.items()}
        declared |= {name: "function" if d.parameters else kind_of(d.body) for name, d in scope.definitions.items()}
        nearby = (*setting.around, *(fact.nodes for fact in facts))
        raised = raised_names(claim.nodes).union(*map(raised_names, nearby))
        own = own_letters(claim.nodes, False).union(*(own_letters(nodes, True) for nodes in nearby))
        own |= {clue.name.letter for clue in self.hints if clue.name in map(Name, "eπ") and not clue.indexed}
        own |= {"log"} if "binary log" in setting.manners else set()
        raised = frozenset(name for name in raised if declared.get(spelling(name) or "") != "number")
        patterns = tuple(rule.pattern for rule in setting.comments.rules)
        law = () if declared or patterns else only_law(claim.nodes)
        self.lexicon = Lexicon(applied, declared, patterns, raised, own, law)
        if law:  # what the text says of chances may be said under another law
            self.hints = [clue._replace(kind="random") if clue.kind in _OF_LAWS else clue for clue in self.hints]
            self.setting = replace(setting, manners=setting.manners - {"iid data", "rademacher complexity"})
        fonts = any(not types.is_number(type_of(variable)) for variable in scope.variables.values())
        self.plain_letters = frozenset(
            node.text
            for nodes in setting.around
            if fonts
            for node in walk(nodes)
            if node.kind == "letter" and not node.style
        )

    def readings(self) -> list[Meaning]:
        first, forks = self._meaning(None)
        found, open_forks, warnings = [first], False, []
        for turn in sorted(range(len(forks)), key=lambda turn: bool(forks[turn]))[: MAX_READINGS - 1]:
            try:
                other = self._meaning(turn)[0]
            except (Unreadable, InputError):
                continue
            if all(other.claim is not each.claim for each in found):
                found.append(other)
                open_forks |= not forks[turn]
                warnings.append(forks[turn])
        open_forks |= len(found) > 1 and sum(not usual for usual in forks) >= MAX_READINGS
        warning = "" if open_forks else "; ".join(dict.fromkeys(warnings))
        if self._may_be_binary(first.claim):
            self.lexicon = replace(self.lexicon, own=self.lexicon.own | {"log"})
            with suppress(Unreadable, InputError):
                found.append(self._meaning(None)[0])
        return [replace(each, usual=not open_forks and each is first, warning=warning) for each in found]

    def _may_be_binary(self, claim: Term) -> bool:
        """Nothing says what the base of `log` is, and it is taken of a constant or meets a power of two."""
        texts = {node.text for node in walk(self.claim.nodes)}
        if "log" not in texts or not texts.isdisjoint(("ln", "e", "exp")) or "natural log" in self.setting.manners:
            return False
        logarithms = [part for part in subterms(claim) if part.op == "log"]
        if any(part.op == "/" and part.args[1] in logarithms and not part.args[1].free for part in subterms(claim)):
            return False  # it changes the base itself
        powers = (part for part in subterms(claim) if part.op == "^" and as_rational(part.args[0]) == 2)
        return bool(logarithms) and (any(not each.free for each in logarithms) or any(each.free for each in powers))

    def _meaning(self, turn: int | None) -> tuple[Meaning, list[str]]:
        while True:
            claim, forks = statement(self.lexicon, self.claim.nodes, self.claim.for_all, turn)
            try:
                return self._typed(claim, [self._fact(fact) for fact in self.facts]), forks
            except RaisedIndex as raised:
                name: Name = raised.args[0]
                if name in self.lexicon.raised:
                    raise Unreadable(f"{name.letter} is a vector, and has no powers") from None
                self.lexicon = replace(self.lexicon, raised=self.lexicon.raised | {name})

    def _fact(self, fact: Said) -> Expr | None:
        try:
            tree, forks = statement(self.lexicon, fact.nodes, fact.for_all, None)
        except Unreadable:
            return None
        if self.lexicon.law and any(
            part.kind == "drawn" or part.text == "⊥" or is_about_laws(part) for part in parts(tree)
        ):
            return None
        return tree if all(forks) and not any(map(_has_the_wrong_index, parts(tree))) else None

    def _typed(self, claim: Expr, facts: list[Expr | None]) -> Meaning:
        """Where a part does not fit, what was only guessed of its names may be wrong."""
        first, misfits = self._guessed(claim, facts, frozenset())
        if not misfits:
            return first
        try:
            second, left = self._guessed(claim, facts, misfits)
        except Unreadable:
            return first
        return first if left else second

    def _guessed(
        self, claim: Expr, facts: list[Expr | None], misfits: frozenset[Name]
    ) -> tuple[Meaning, frozenset[Name]]:
        formulas = [claim, *filter(None, facts)]
        if any(clue.kind == "ghost" for clue in self.hints):
            formulas = with_ghost(formulas)
        formulas, habits = spelt_out(formulas, self.setting.manners)
        formulas = [with_classes(formula, self.classes, habits) for formula in formulas]
        table = Table(formulas, self.setting.comments, self.plain_letters)
        inference = Inference(table)
        if complex_names := [
            c.name for c in self.hints if c.kind == "complex" and any(p.name == c.name for p in parts(claim))
        ]:
            raise Unreadable(f"{complex_names[0].letter} is complex")
        told = {clue.name for clue in self.hints if clue.kind in ("rademacher", "unsigned")}
        usual = [] if self.lexicon.law else signs_by_habit(table, self.setting.manners)
        signs = [clue for clue in usual if clue.name not in told]
        habits += ["the σ are independent random signs"] * bool(signs)
        hints = [*signs, *self.hints]
        inference.finish(hints, self.evidence, misfits=misfits)
        integers = Integers(table, inference, self.hints, self.setting.conventions)
        builder = Builder(table, inference, integers, Dependence(table, [*hints, *self.evidence]), self.setting.manners)
        settle_dimension(builder)
        try:
            term = within_limits(builder.term(formulas[0]))
        except IllTyped as error:
            raise Unreadable("it compares things of two kinds" if error.term is not None else error.message) from None
        opaque = tuple(dict.fromkeys(filter(None, builder.opaque)))
        misfits = frozenset(builder.misfits)
        spread = [each for each in dict.fromkeys(builder.matrices.spread) if each.free <= term.free][:MAX_INSTANCES]
        trees = iter(formulas[1:])
        built = tuple(None if fact is None else _built(builder, next(trees)) for fact in facts)
        for implied in (_built(builder, tree) for tree in trees):
            if implied is not None:
                builder.variables.take(f"the weights are a law: {show(implied)}", implied)
        take_conventions(builder, term)
        for habit in habits:
            builder.variables.take(habit, None, term)
        conventions = tuple(builder.variables.conventions.values())
        if spread:
            built = tuple(_with_instances(builder, fact, spread) for fact in built)
            conventions = tuple(
                each._replace(condition=_with_instances(builder, each.condition, spread)) for each in conventions
            )
        terms = [term, *(each for each in (*built, *(c.condition for c in conventions)) if each is not None)]
        written = builder.variables.written
        notation = {part: written[part.name] for each in terms for part in _variables(each) if part.name in written}
        unknown = tuple(name for name in variables(term) if types.is_arrow(name.sort))
        excuse = "what the text says of chances may hold under this law too" if self.lexicon.law else builder.excuse
        meaning = Meaning(term, built, _declared(terms), conventions, opaque, unknown, notation, excuse=excuse)
        return meaning, misfits


def _has_the_wrong_index(expr: Expr) -> bool:
    """A sum or an extreme over i of terms that have a t and no i holds a slip of the pen, and is no fact."""
    if expr.kind != "binder" or expr.text not in ("sum", "prod", "max", "min") or expr.args[0].text != "range":
        return False
    head, body = expr.args
    inside = list(parts(body))
    if any(part.kind in ("opaque", "clause") or part.name == head.args[0].name for part in inside):
        return False
    indices = {
        index.name for part in inside if part.kind == "name" for index in part.args if index.name.among(OPEN_INDICES)
    }
    return bool(indices - {part.name for part in parts(head) if expr.text in ("sum", "prod")})


def _built(builder: Builder, fact: Expr) -> Term | None:
    try:
        return within_limits(builder.fact(fact))
    except (InputError, Unreadable):
        return None


def _with_instances(builder: Builder, fact: Term | None, vectors: list[Term]) -> Term | None:
    try:
        return None if fact is None else builder.matrices.with_instances(fact, vectors)
    except InputError:
        return fact


def _variables(term: Term) -> list[Term]:
    return [part for part in subterms(term, *in_sorts(term)) if part.op == "var"]


def _declared(terms: list[Term]) -> tuple[Term, ...]:
    """Each variable after those that its sort mentions."""

    def with_sorts(name: Term) -> list[Term]:
        return [*(inner for each in variables(name.sort) for inner in with_sorts(each)), name]

    mentioned = sorted(frozenset().union(*map(in_sorts, terms)), key=lambda name: name.name)
    return tuple(dict.fromkeys(each for name in (*variables(*terms), *mentioned) for each in with_sorts(name)))
