"""Text in the language to terms, with every name resolved and every kind checked."""

from collections.abc import Iterable, Sequence
from typing import Any

from lark import Token, Tree

from pacsym.readers.clauses import FOLDS, Clause, fold, integers
from pacsym.readers.kinds import (
    ANY,
    COMPARABLE,
    CONDITION,
    LINEAR,
    MAX_DEPTH,
    MAX_DIGITS,
    NUMBER,
    check_application,
    checked_call,
    decimal,
    expect,
    within_limits,
)
from pacsym.readers.scope import RESERVED, Scope, nearest, usable_name
from pacsym.readers.sorts import TypeReader
from pacsym.readers.spelling import lowered, standard_name
from pacsym.readers.syntax import Source, is_name, is_rule, parse
from pacsym.terms import build
from pacsym.terms.errors import InputError, Place
from pacsym.terms.shortening import brief
from pacsym.terms.term import FALSE, INT, REAL, TRUE, Term, fresh, substitute, subterms, var
from pacsym.terms.types import IllTyped, arrow, fits, is_arrow, is_law, is_number
from pacsym.terms.typing import domain_kind, is_wide, kind_of, member_type, mismatch, type_of, whole
from pacsym.terms.vocabulary import SIGNATURES, SPELLINGS
from pacsym.terms.vocabulary.signature import Signature

ASCII_RELATIONS = {"==": "=", "≤": "<=", "≥": ">=", "≠": "!="}
_LAW = ("law of draws", "law")
_TRUTHS = {"true": TRUE, "false": FALSE}
# Other books' words, which no spelling correction would lead to ours.
_SYNONYMS = {
    "c": "binomial", "choose": "binomial", "comb": "binomial", "vcdim": "vc", "lg": "log2", "prob": "P",
    "circles": "discs", "halfplanes": "halfspaces(2)", "rays": "thresholds",
}  # fmt: skip
UNPLACED = Place("<formula>", 1, 1)


def read_terms(
    text: str, scope: Scope | None = None, *, want: tuple[str, ...] = ANY, place: Place = UNPLACED
) -> list[Term]:
    """Formulas between commas, each of one of the kinds wanted. `place` is that of the first character."""
    reader = Reader(Source(text, place), scope or Scope())
    return [reader.read(tree, want) for tree in parse(reader.source)]


def read_term(text: str, scope: Scope | None = None, *, want: tuple[str, ...] = ANY, place: Place = UNPLACED) -> Term:
    """One formula. Without a scope it can have no variables; `Scope(implicit=True)` takes unknown names as real."""
    reader = Reader(Source(text, place), scope or Scope())
    return reader.read(reader.only_tree(), want)


def read_condition(text: str, scope: Scope | None = None, *, place: Place = UNPLACED) -> Term:
    return read_term(text, scope, want=CONDITION, place=place)


def related(sign: str, left: Term, right: Term) -> Term:
    return build.relation(sign, left, right) if is_wide(left) or is_wide(right) else Term(sign, (left, right))


def _joined(sign: str, left: Term, right: Term) -> Term:
    return build.arithmetic(sign, left, right) if is_wide(left) or is_wide(right) else Term(sign, (left, right))


def _general(term: Term) -> Term:
    return REAL if type_of(term) is INT else type_of(term)


def _offset(tree: Any) -> int:
    while isinstance(tree, Tree):
        tree = tree.children[0]
    return tree.start_pos


class Reader:
    """A method `_rule` for each rule of the grammar."""

    def __init__(self, source: Source, scope: Scope) -> None:
        self.source, self.scope = source, scope
        self.bound: dict[str, Term] = {}
        self.depth = self.bits = 0
        self.types = TypeReader(self._variable, self._count, scope.definitions)
        self.wants_law = False

    def _count(self, tree: Any) -> Term:
        """A size, such as the m of `sample(m)`: a name that is new there is an integer."""
        name = standard_name(tree.value) if is_name(tree) else ""
        if name and self._variable(name) is None and name not in self.scope.definitions:
            self._declare_new(name, INT)
        return self.read(tree, NUMBER)

    def _declare_new(self, name: str, of: Term = REAL) -> Term:
        """A binder around it may have been given this very name, to keep it apart from another."""
        if any(variable.name == name for variable in self.bound.values()):
            raise InputError(f"declare {name} before this line")
        return self.scope.declare(name, of)

    def only_tree(self) -> Any:
        first, *others = parse(self.source)
        if others:
            message = "expected one formula, found a comma: join conditions with 'and', and write decimals as 0.5"
            raise self.source.error(message, self.source.text.rfind(",", 0, _offset(others[0])))
        return first

    def placed(self, error: InputError, tree: Any) -> InputError:
        if error.place is None:
            located = self.source.error(error.message, _offset(tree))
            error.place, error.source, error.args = located.place, located.source, located.args
        return error

    def read(self, tree: Any, want: tuple[str, ...] = ANY) -> Term:
        self.depth += 1
        outer, self.wants_law = self.wants_law, "law of draws" in want
        try:
            if self.depth > MAX_DEPTH:
                raise InputError(f"the formula is more than {MAX_DEPTH} operations deep, the limit")
            if isinstance(tree, Token):
                term = self._token(tree, want)
            elif tree.data == "group":
                term = self.read(tree.children[1], want)
            else:
                term = getattr(self, f"_{tree.data}")(*tree.children)
            return expect(within_limits(term), want)
        except InputError as error:
            raise self.placed(error, tree) from None
        finally:
            self.depth -= 1
            self.wants_law = outer

    def _token(self, token: Token, want: tuple[str, ...]) -> Term:
        if token.type == "NUMBER":
            term = decimal(token.value)
            self.bits += term.value.height_bits()
            if self.bits > 34 * MAX_DIGITS:
                raise InputError(f"the numbers of this formula have more than {10 * MAX_DIGITS:,} digits, the limit")
            return term
        if token.type == "TEXT":
            # What was not understood in notes is a variable whose name is in quotes.
            quoted = self._written(token)
            if quoted in self.scope.variables or (self.scope.implicit and want in (NUMBER, LINEAR, COMPARABLE)):
                return self._name(quoted, want)
            return Term("text", (), quoted[1:-1])
        return self._name("inf" if token.type == "INFINITY" else standard_name(token.value), want)

    def _written(self, token: Token) -> str:
        return self.source.text[_offset(token) : _offset(token) + len(token)]

    def _variable(self, name: str) -> Term | None:
        return self.bound.get(name, self.scope.variables.get(name))

    def _name(self, name: str, want: tuple[str, ...]) -> Term:
        if (variable := self._variable(name)) is not None:
            return variable
        if name in self.scope.definitions:
            parameters, body = self.scope.definitions[name]
            if not parameters or want != ANY:
                return self._expanded(name, [])
            for parameter in reversed(parameters):
                body = build.function(parameter, body)
            return body
        if name == "signs" and "law of draws" in want:
            return Term("signs")
        signature = SIGNATURES.get(SPELLINGS.get(name, ""))
        constant = Term(signature.name) if signature and not signature.slots else _TRUTHS.get(name)
        if name in ("True", "False") and not self.scope.implicit:  # as in Python: normalize=True
            return _TRUTHS[name.lower()]
        # Where a built-in name cannot be meant, it is free for a variable.
        gives_way = self.scope.implicit and name not in RESERVED and name != "inf"
        if constant is not None and not (
            gives_way and want in (NUMBER, LINEAR, COMPARABLE) and kind_of(constant) != "number"
        ):
            return constant
        if gives_way or (self.scope.implicit and signature is None):
            return self._declare_new(name)
        if signature:
            raise InputError(f"{name} is a function: write {signature.usage}")
        raise self._unknown(name, [other for other, op in SPELLINGS.items() if not SIGNATURES[op].slots])

    def _unknown(self, name: str, built_in: list[str], what: str = "name") -> InputError:
        own = [*self.bound, *self.scope.variables, *self.scope.definitions]
        product = len(name) > 1 and next((k for k in range(1, min(len(name), 30)) if {name[:k], name[k:]} <= {*own}), 0)
        advice = f"; did you mean {name[:product]}*{name[product:]}?" if product else nearest(name, own + built_in)
        if (ours := _SYNONYMS.get(name.lower(), "")).partition("(")[0] in built_in:
            advice = f"; did you mean {ours}?"
        elif not advice and what == "name":
            advice = "; a variable must be declared, or stand in an assumption, before it is used"
        return InputError(f"unknown {what} {name[:60]}{advice}")

    def _expanded(self, name: str, items: list[Any]) -> Term:
        parameters, body = self.scope.definitions[name]
        if items and not parameters and kind_of(body) in ("map", "vector"):
            return self._applied(body, items)
        if len(items) != len(parameters):
            usage = f"{name}({', '.join(parameter.name for parameter in parameters)})"
            raise InputError(f"{usage} takes {len(parameters)} argument{'s' * (len(parameters) > 1)}, not {len(items)}")
        pairs = zip(parameters, items, strict=True)
        values = {parameter: self._argument(parameter, item) for parameter, item in pairs}
        if any(value.op == "lambda" for value in values.values()):
            for part in subterms(substitute(body, values)):
                if part.op == "apply":
                    check_application(*part.args)
        return build.instantiate(body, values)

    def _argument(self, parameter: Term, item: Any) -> Term:
        if not is_wide(parameter):
            return self.read(item, (kind_of(parameter),))
        value = build.as_type(self.read(item), parameter.sort)
        if not fits(type_of(value), parameter.sort):
            raise self.placed(mismatch(value, parameter.sort), item)
        return value

    def _call(self, token: Token, *items: Any) -> Term:
        name = self._written(token) if token.type == "TEXT" else standard_name(token.value)
        variable = self._variable(name)
        definition = self.scope.definitions.get(name) if variable is None else None
        if variable is not None and kind_of(variable) in ("function", "map"):
            if not items:
                raise InputError(f"{name}() lacks its argument")
            if is_wide(variable):
                return self._applied(variable, items)
            return Term("apply", (variable, *[self.read(item, NUMBER) for item in items]))
        if definition and (definition.parameters or kind_of(definition.body) == "map"):
            return self._expanded(name, list(items))
        if name == "family":
            return self._family(items)
        if name == "derivative":
            return self._derivative(items)
        if name in build.NAMES - build.SHARED_NAMES:
            return build.named(
                name, *[self.read(item, _LAW if name == "density" and item is items[0] else ANY) for item in items]
            )
        signature = SIGNATURES.get(SPELLINGS.get(name, ""))
        if signature and name == "bound":
            # The names in a bound's condition are its own.
            inner = Reader(self.source, self.scope.copy().opened())
            inner.depth = self.depth
            return checked_call(name, *inner.arguments(signature, items))
        if signature and signature.name == "log" and len(items) == 2:
            raise InputError("log takes one argument: for another base, write log2(x) or log(x)/log(b)")
        if signature and signature.slots:
            args = self.arguments(signature, items)
            if name in build.SHARED_NAMES and args and kind_of(args[0]) in ("set", "map", "vector"):
                return build.named(name, *args)
            return checked_call(signature.name, *args)
        if signature and signature.result != "number":
            raise InputError(f"{name} takes no arguments: write it without brackets")
        if name in FOLDS:
            raise InputError(f"write {name}(T for i in a..b)")
        if variable is not None or definition or signature or (len(name) == 1 and len(items) < 2):
            error = IllTyped(f"{name} is not a function: for a product, write {name}*(...)")
            if variable is not None and items:
                error.term, error.wanted = variable, arrow(*(_general(self.read(item)) for item in items), REAL)
            raise error
        known = [other for other, op in SPELLINGS.items() if SIGNATURES[op].slots]
        raise self._unknown(name, [*known, *sorted(build.NAMES)], "function")

    def arguments(self, signature: Signature, items: Any) -> tuple[Term, ...]:
        args = []
        for position, item in enumerate(items):
            kinds = signature.slots[min(position, len(signature.slots) - 1)].kinds if signature.slots else ANY
            named = is_rule(item, "chain") and item.children[1:-1] == ["="] and is_name(item.children[0])
            if named and "condition" not in kinds:
                key, given = standard_name(item.children[0].value), item.children[2]
                # Where new names declare themselves, `True` would be one.
                is_switch = key == "normalize" and given in ("True", "False")
                args.append(Term("keyword", (_TRUTHS[given.lower()] if is_switch else self.read(given),), key))
            else:
                args.append(self.read(item))
        return tuple(args)

    def _bind(self, token: Token, of: Term, *avoid: Term) -> Term:
        name = usable_name(token.value)
        # Definitions and sorts speak of the variables outside, which a binder of the same name must not capture.
        # Nor may it capture a parameter or a bound variable that is written otherwise, and was renamed to this.
        named = (*self.scope.variables.items(), *self.bound.items())
        outside = [variable for other, variable in named if other != name] + list(avoid)
        outside += [inner for variable in self.scope.variables.values() for inner in variable.sort.free]
        for parameters, body in self.scope.definitions.values():
            outside += body.free.difference(parameters)
        clash = any(variable.name == name for variable in outside)
        variable = fresh(var(name, of), [*outside, *self.scope.variables.values()]) if clash else var(name, of)
        self.bound = self.bound | {name: variable}
        return variable

    def domain(self, tree: Any, *, total: bool = False) -> Term:
        """What follows `in`. With `total`, a set that stands in a type gives only the type of its members."""
        if is_rule(tree, "range"):
            return integers(*(self.read(end, NUMBER) for end in tree.children))
        if self.types.is_type(tree):
            return whole(self.types.read(tree)) if total else self.types.values(tree)
        return self.read(tree, ("class", "set"))

    def law(self, tree: Any) -> Term:
        """What follows `~`."""
        if not is_law(type_of(source := self.read(tree, _LAW))):
            raise mismatch(source, "a law of one value")
        return source

    def _clauses(self, trees: Iterable[Any], *, total: bool) -> list[Clause]:
        """Binds the names, for the caller to unbind."""
        found = []
        for clause in trees:
            binding, *tests = clause.children
            names, *parts = binding.children
            parts = parts[1:] if binding.data == "binding" else parts
            if binding.data == "stretch":
                domain = Term("between", tuple(self.read(end, NUMBER) for end in parts))
            elif binding.data == "tending":
                if self.read(parts[0], NUMBER) is not Term("inf"):
                    raise InputError("only the limit of a sequence can be taken: write limit(T for n to inf)")
                domain = whole(INT)
            else:
                domain = self.law(parts[0]) if binding.data == "drawing" else self.domain(parts[0], total=total)
            for name in names.children:
                # A later name of the clause must not be captured in the domain, which is repeated under it.
                found.append(
                    (self._bind(name, member_type(domain), *domain.free if names.children[1:] else ()), domain)
                )
            if tests:
                if domain_kind(domain) not in ("range", "set"):
                    raise InputError("'if' goes with a range or a set: multiply by indicator(C) instead")
                variable = found[-1][0]
                found[-1] = variable, Term("filter", (variable, domain, self.read(tests[0], CONDITION)))
        return found

    def _binder(self, name: str, clauses: Sequence[Any], body: Any, want: tuple[str, ...]) -> Term:
        if any((name == "limit") != is_rule(clause.children[0], "tending") for clause in clauses):
            raise InputError("write limit(T for n to inf), sum(T for i in a..b) or integral(T for t from a to b)")
        outer = self.bound
        try:
            return fold(name, self._clauses(clauses, total=name == "fun"), self.read(body, want))
        finally:
            self.bound = outer

    def _derivative(self, items: tuple[Any, ...]) -> Term:
        if len(items) not in (2, 3) or not is_name(items[1]):
            raise InputError("write derivative(T, x), or derivative(T, x, a) for its value at a")
        point = self.read(items[-1], NUMBER)
        if len(items) == 2 and (point.op != "var" or point.sort is not REAL):
            raise mismatch(point, "a real variable")
        own = point if len(items) == 2 else self._variable(standard_name(items[1].value))
        if own is not None and own.sort is REAL:  # the definitions that mention the variable move with it
            return build.binder("derivative", own, Term("at", (point,)), self.read(items[0], NUMBER))
        outer = self.bound
        variable, body = self._bind(items[1], REAL), self.read(items[0], NUMBER)
        self.bound = outer
        if own is not None and own in body.free:  # a definition has it, and would stand still
            raise mismatch(own, "a real variable")
        return build.binder("derivative", variable, Term("at", (point,)), body)

    def _family(self, items: tuple[Any, ...]) -> Term:
        groups = [
            item.children[1:] if is_rule(item, "tuple") or is_rule(item, "group") else [item] for item in items[:2]
        ]
        if len(items) != 3 or not all(is_name(name) for group in groups for name in group):
            raise InputError("write family((a, b), (x, y), C): parameters, coordinates and a condition")
        names = [standard_name(name) for group in groups for name in group]
        if len(set(names)) < len(names):
            raise InputError("the parameters and coordinates of a family need different names")
        outer = self.bound
        heads = [Term("tuple", tuple(self._bind(name, REAL) for name in group)) for group in groups]
        term = Term("family", (*heads, self.read(items[2], CONDITION)))
        self.bound = outer
        return term

    def _fold(self, name: Token, body: Any, *clauses: Any) -> Term:
        if name not in FOLDS:
            raise InputError(f"{name} takes no 'for'; these do: {', '.join(FOLDS)}")
        wanted = {"P": CONDITION, "sum": LINEAR, "E": LINEAR, "prod": (*NUMBER, *_LAW), "fun": ANY}
        return self._binder(name.value, clauses, body, wanted.get(name.value, NUMBER))

    def _quantified(self, word: Token, clause: Any, body: Any) -> Term:
        return self._binder("exists" if word in ("exists", "∃") else "forall", [clause], body, CONDITION)

    def _filter(self, _: Token, binding: Any, body: Any) -> Term:
        if len(binding.children[0].children) > 1:
            raise InputError("a set binds one name, as in {x in A : C}")
        return self._binder("filter", [Tree("clause", [binding])], body, CONDITION)

    def _conditional(self, name: Token, quantity: Any, *given: Any) -> Term:
        if name not in ("P", "E", "Var"):
            raise InputError("only P, E and Var take 'given'")
        wanted = {"P": CONDITION, "E": LINEAR, "Var": NUMBER}[name.value]
        return build.given(name.value, self.read(quantity, wanted), *[self.read(each) for each in given])

    def _index(self, head: Any, *items: Any) -> Term:
        if is_name(head) and head in ("P", "E", "Var") and self._variable(head) is None:
            return self._call(head, *items)
        if is_name(head) and self._variable(name := standard_name(head)) is None and name in self.scope.definitions:
            return self._expanded(name, list(items))
        sequence = self.read(head)
        if kind_of(sequence) == "sequence" and len(items) == 1:
            return Term("index", (sequence, self.read(items[0], NUMBER)))
        if kind_of(sequence) not in ("map", "vector"):
            error = IllTyped(
                f"{brief(sequence)} takes no index: only a sequence, a vector or a name declared as iid(n) does;"
                " to group, write (...)"
            )
            error.term, error.wanted = sequence, arrow(INT, REAL)
            raise error
        return self._applied(sequence, items)

    def _applied(self, function: Term, items: Iterable[Any]) -> Term:
        for item in items:
            numeric = not is_arrow(of := type_of(function)) or is_number(of.args[0])
            check_application(function, arg := self.read(item, NUMBER if numeric else ANY))
            function = build.applied(function, arg)
        return function

    def _membership(self, value: Any, word: Token, domain: Any) -> Term:
        if is_rule(domain, "tuple") or is_rule(domain, "list"):
            raise self.source.error("found 'in': write a range as 0 < x < 1, and a type as let m : int", _offset(word))
        if is_rule(domain, "range") and (members := self.domain(domain)).op == "onward":
            raise InputError("write a lower bound on an integer as k >= a")
        members = self.domain(domain)
        return build.member(self.read(value), members)

    def _arrow(self, *parts: Any) -> Term:
        raise self.source.error("found '->', which is for types: write =>", _offset(parts[1]))

    def _over(self, op: str, operands: Any, want: tuple[str, ...]) -> Term:
        return Term(op, tuple([self.read(operand, want) for operand in operands]))

    def _equivalence(self, *parts: Any) -> Term:
        if len(parts) > 3:
            raise self.source.error("a second <=> needs brackets, or a line of its own in a calc", _offset(parts[3]))
        return self._over("<=>", parts[::2], CONDITION)

    def _implication(self, *parts: Any) -> Term:
        return self._over("=>", parts, CONDITION)

    def _disjunction(self, *parts: Any) -> Term:
        return self._over("or", parts, CONDITION)

    def _conjunction(self, *parts: Any) -> Term:
        return self._over("and", parts, CONDITION)

    def _negation(self, _: Token, part: Any) -> Term:
        return self._over("not", [part], CONDITION)

    def _chain(self, *parts: Any) -> Term:
        signs = [ASCII_RELATIONS.get(sign, sign.value) for sign in parts[1::2]]
        sides = [self.read(part, COMPARABLE if {*signs} <= {"=", "!="} else NUMBER) for part in parts[::2]]
        links = tuple(related(sign, sides[k], sides[k + 1]) for k, sign in enumerate(signs))
        return links[0] if len(links) == 1 else Term("and", links)

    def _sum(self, first: Any, *rest: Any) -> Term:
        term = self.read(first, LINEAR)
        for sign, operand in zip(rest[::2], rest[1::2], strict=True):
            term = within_limits(_joined(sign.value, term, self.read(operand, LINEAR)))
        return term

    _product = _sum

    def _signed(self, sign: Token, operand: Any) -> Term:
        term = self.read(operand, LINEAR)
        if sign == "+":
            return term
        return build.negative(term) if is_wide(term) else -term

    def _power(self, base: Any, exponent: Any) -> Term:
        if is_rule(base, "root") and not is_rule(base.children[1], "group"):
            raise InputError("a power after √ can be read in two ways: write sqrt(x^2) or sqrt(x)^2")
        if isinstance(exponent, Token) and exponent.type == "SUPERSCRIPT":
            inner = Reader(Source(lowered(exponent), self.source.place(_offset(exponent))), self.scope)
            inner.bound, inner.depth = self.bound, self.depth
            return self.read(base, NUMBER) ** inner.read(inner.only_tree(), NUMBER)
        raised = self.read(base, (*NUMBER, *_LAW) if self.wants_law else NUMBER)
        if kind_of(raised) == "number":
            return raised ** self.read(exponent, NUMBER)
        return build.arithmetic("^", raised, self._count(exponent))

    def _root(self, _: Token, operand: Any) -> Term:
        return self._over("sqrt", [operand], NUMBER)

    def _rounded(self, bracket: Token, operand: Any) -> Term:
        return self._over("floor" if bracket == "⌊" else "ceil", [operand], NUMBER)

    def _bars(self, _: Token, operand: Any, __: Token) -> Term:
        term = self.read(operand, ("number", "class", "set"))
        if kind_of(term) == "set":
            return build.named("size", term)
        return Term("size" if kind_of(term) == "class" else "abs", (term,))

    def _tuple(self, _: Token, *items: Any) -> Term:
        return self._over("tuple", items, ANY)

    def _list(self, _: Token, *items: Any) -> Term:
        return self._over("list", items, ANY)
