"""What notation hides: which names are random, and which depend on the variable of an average or a derivative.

The weakest reading is that all of them do. A name is spared only where the text or a habit of the field says so.
"""

from pacsym.notes.meaning.inference import Clue
from pacsym.notes.meaning.symbols import AVERAGES, NEXT, Symbol, Table, Use, asserted, is_average
from pacsym.readers.latex.expressions.alphabet import (
    COEFFICIENTS,
    CONSTANTS,
    DATA,
    GRADIENTS,
    HYPOTHESES,
    INDEXED_PARAMETERS,
    LABELS,
    MEMBER_INDICES,
    NOISE,
    OBJECTIVES,
    PARAMETERS,
    RANDOM,
    WEIGHTS,
)
from pacsym.readers.latex.expressions.means import OUTCOME
from pacsym.readers.latex.expressions.names import spelling
from pacsym.readers.latex.expressions.tree import Expr, Name, parts
from pacsym.terms.term import Term
from pacsym.terms.vocabulary.probability import is_random

FIXED, PARAMETER, OUTSIDE, OPEN = range(4)  # how likely a name is to vary unseen
_RANDOM_KINDS = ("random", "rademacher", "iid", "independent", "adaptive", "copied")
_CHOICES = ("sup", "inf", "max", "min", "argmin", "argmax", "lim", "set")
_FROM_DATA = {"hat", "tilde", "bar"}


def is_suspect(symbol: Symbol) -> bool:
    """Is it written as something that is made from data?"""
    name = symbol.name
    sampled = any(label in ("S", "S'", "in") for label in symbol.labels) or (
        symbol.called is not None and any(label in ("n", "m", "N") for label in symbol.labels)
    )
    return bool(_FROM_DATA & set(name.style)) or sampled or (name.among(RANDOM + "ξ") and not name.is_script)


class Dependence:
    def __init__(self, table: Table, clues: list[Clue]) -> None:
        self.table = table
        self.hinted = {
            (clue.name, clue.indexed): clue.kind
            for clue in reversed(clues)
            if clue.kind in (*_RANDOM_KINDS, "fixed") and not (clue.kind == "adaptive" and "star" in clue.name.marks)
        }
        self.adaptive = {clue.name for clue in clues if clue.kind == "adaptive" and "star" not in clue.name.marks}
        self.copied = {clue.name for clue in clues if clue.kind == "copied"}
        self.unsigned = {clue.name for clue in clues if clue.kind == "unsigned"}
        self.limits = {
            table.of[part]
            for expr in table.parts
            if expr.kind == "clause" and expr.text in ("range", "onward", "in")
            for end in expr.args[2:]
            for part in parts(end)
            if part in table.of
        }
        self.indices = {
            table.of[i]
            for use in table.uses
            for i in table.arguments[use.expr]
            if i in table.of and use.symbol.is_indexed
        }
        summands = [arg for expr in table.parts if expr.kind == "add" for arg in expr.args]
        compared = {
            part for expr in table.parts if expr.kind == "relation" and expr.text in "<≤≥>" for part in parts(expr)
        }
        tolerances = {table.of.get(part) for part in compared if part.name.among("ε") and not self._in_mean_only(part)}
        self.noise = {table.of[arg] for arg in summands if arg in table.of} - tolerances
        equated = [expr.args for expr in table.parts if (expr.kind, expr.text) == ("relation", "=")]
        self.values = {  # the x of X = x
            table.of[value]
            for name, value in equated
            if name.kind == value.kind == "name"
            and name.name.among(RANDOM + "AS")
            and value.name == Name(name.name.letter.lower())
        }
        self.spared: list[Symbol] = []  # names inside a mean that are taken not to be random
        self.unaffected: list[tuple[Symbol, Symbol]] = []  # names taken not to depend on a variable around them
        self.plain_means = [expr for expr, _, _ in table.enclosed if _is_plain_mean(expr)]
        self.within: dict[Expr, list[Use]] = {}
        for use in table.uses:
            for each in use.above:
                self.within.setdefault(each, []).append(use)
        self.beside_signs = {
            use.symbol
            for mean in self.plain_means
            if any(self.hint(use.symbol) == "rademacher" for use in self.within.get(mean, []))
            for use in self.within[mean]
        }
        self._choose_random()
        for expr, _, formula in table.enclosed:
            partial = expr.text == "derivative" and "point" in expr.args[0].args[0].name.marks
            if expr.kind == "binder" and not partial:
                self._hide(expr, formula)
        self._hide_in_definitions()

    def _in_mean_only(self, part: Expr) -> bool:
        """Is the innermost mean around it an expectation?"""
        means = [each for use in self.table.uses if use.expr is part for each in use.above if each.kind == "mean"]
        return bool(means) and means[-1].text != "P"

    def hint(self, symbol: Symbol) -> str:
        name = symbol.name
        keys = [(name, bool(symbol.labels)), (name, not symbol.labels), (name.unprimed, bool(symbol.labels))]
        found = [
            self.hinted[key]
            for key in keys
            if key in self.hinted
            and (key == keys[0] or symbol.labels or symbol.value.known == "arrow" or "'" in name.marks)
        ]
        return found[0] if found and symbol.called is None else ""

    def rank(self, symbol: Symbol, outside: bool) -> int:
        name = symbol.name
        if symbol.declared is not None or self.hint(symbol) == "fixed" or symbol.owner.value.known == "law":
            return FIXED
        if symbol.value.known == "matrix" and name.among("I") and not name.marks and not symbol.is_indexed:
            return FIXED
        if symbol.value.known == "set" and (symbol in self.limits or name.is_script or name.among("HFG")):
            return OPEN if is_suspect(symbol) or name.among("S") or self.hint(symbol) else FIXED
        if is_suspect(symbol) or self.hint(symbol) or symbol.value.known == "condition":
            return OPEN
        if name.among("Tτ") and symbol in self.indices and symbol not in self.limits and not outside:
            return OPEN  # a stopping time
        if name.among("ε") and symbol in self.noise and not outside:
            return OPEN
        if (name.among("axyz") and symbol in self.beside_signs) or self._is_initial(symbol) or symbol in self.values:
            return PARAMETER
        plain = name.among(INDEXED_PARAMETERS if symbol.labels else PARAMETERS) and not name.is_script
        if (
            plain
            or "star" in name.marks
            or symbol.called is not None
            or (
                symbol.value.known == "arrow"
                and not symbol.link
                and not any(other.owner is symbol and other.is_indexed for other in self.table.named(name))
            )
        ):
            return PARAMETER
        return OUTSIDE if outside else OPEN

    def _is_initial(self, symbol: Symbol) -> bool:
        """Is it written only with the index 0, as a starting point is?"""
        if symbol.labels != (None,):
            return symbol.labels == ("0",)
        indices = [self.table.arguments[use.expr][0].text for use in self.table.uses if use.symbol is symbol]
        return bool(indices) and set(indices) == {"0"}

    def _free(self, uses: list[Use]) -> list[Symbol]:
        return list(dict.fromkeys(use.symbol for use in uses if use.binder is None or self._stands_apart(use)))

    def _stands_apart(self, use: Use) -> bool:
        """As w_t does under a binder of w, of which it is no part."""
        return not use.symbol.is_bare and not use.symbol.link

    def _choose_random(self) -> None:
        table = self.table
        if not self.plain_means:
            return
        for symbol in table.symbols.values():
            symbol.random = self.hint(symbol) in _RANDOM_KINDS and symbol.declared is None
        inside = {(use.symbol, use.formula) for use in table.uses if any(map(_is_plain_mean, use.above))}
        outside = {
            use.symbol
            for use in table.uses
            if use.binder is None or self._stands_apart(use)
            if not any(map(_is_plain_mean, use.above)) and (use.formula == 0 or (use.symbol, use.formula) in inside)
        }
        outside |= self._beside_means()
        for symbol, _ in inside:
            symbol.random |= self.rank(symbol, symbol in outside) == OPEN and not (
                symbol.bound and not self._is_free(symbol)
            )
        labels = {label for symbol in outside for label in symbol.labels}
        outside |= {symbol for symbol in table.symbols.values() if symbol.is_bare and symbol.name.letter in labels}
        conditions = [each for mean in self.plain_means if mean.kind == "mean" for each in mean.args[1:]]
        for given in conditions:
            value = given.args[1] if given.kind == "stretch" else given
            if value.kind == "name" and table.of[value].declared is None:
                table.of[value].random = True  # or else the condition would say nothing
        groups = [self.averaged(mean) for mean in self.plain_means]
        groups += [self._free([use for use in table.uses if use.expr in set(parts(given))]) for given in conditions]
        for group in sorted(groups, key=len):
            self._promote(group, outside)
        relations = [
            expr
            for expr, above, formula in table.enclosed
            if expr.kind == "relation" and not any(map(_is_plain_mean, above))
        ]
        for relation in relations * 2:
            sides = [self._exposed(side) for side in relation.args]
            for side, other in (sides, sides[::-1]):
                if any(map(self.is_random, side)):
                    for symbol in other:
                        symbol.random |= self.rank(symbol, False) == OPEN and (
                            is_suspect(symbol) or symbol not in outside
                        )
                    if relation.text == "=" and not any(relation is part for part in parts(table.formulas[0])):
                        self._promote(other, outside)
        for symbol in table.symbols.values():
            symbol.owner.random |= symbol.random
        self.spared = [
            s
            for s in dict.fromkeys(s for group in groups for s in group)
            if not s.owner.random and self.rank(s, True) != FIXED
        ]

    def _beside_means(self) -> set[Symbol]:
        """The w of a fact `E[X] = b(w)`."""
        found = set()
        for fact in (each for formula in self.table.formulas[1:] for each in asserted(formula)):
            for side, other in (fact.args, fact.args[::-1]) if (fact.kind, fact.text) == ("relation", "=") else ():
                if side.kind == "mean" and len(side.args) == 1:
                    found |= {each for each in self._exposed(other) if each.is_bare and each.name.letter.islower()}
        return found

    def _is_free(self, symbol: Symbol) -> bool:
        return any(use.symbol is symbol and use.binder is None for use in self.table.uses)

    def averaged(self, mean: Expr) -> list[Symbol]:
        """The free names in what a mean averages."""
        own = set(parts(mean.args[0])) if mean.text != "independent" else set(parts(mean))
        found = self._free([use for use in self.within.get(mean, []) if use.expr in own])
        return (
            found
            if not any(part.kind == "opaque" for part in own)
            else [s for s in found if self.rank(s, False) == OPEN]
        )

    def _exposed(self, side: Expr) -> list[Symbol]:
        own = set(parts(side))
        return self._free(
            [use for use in self.table.uses if use.expr in own and not any(map(_is_plain_mean, use.above))]
        )

    def is_random(self, symbol: Symbol) -> bool:
        return symbol.random or (symbol.declared is not None and is_declared_random(symbol))

    def _promote(self, group: list[Symbol], outside: set[Symbol]) -> None:
        """Something in the group is random."""
        if any(map(self.is_random, group)):
            return
        ranks = {symbol: self.rank(symbol, symbol in outside) for symbol in group}
        parameters = [symbol for symbol in group if ranks[symbol] == PARAMETER]
        counts = [symbol for symbol in parameters if symbol.name.among(CONSTANTS) and symbol.is_bare]
        varied = [symbol for symbol in parameters if symbol not in counts and symbol not in self.limits]
        inside = [symbol for symbol in varied if symbol not in outside and "star" not in symbol.name.marks]
        likely = [symbol for symbol in group if ranks[symbol] > PARAMETER]
        chosen = inside + [symbol for symbol in likely if symbol.labels or ranks[symbol] == OPEN]
        for symbol in chosen or likely or varied or [s for s in parameters if s not in outside] or parameters:
            symbol.random = True

    def _hide(self, binder: Expr, formula: int) -> None:
        table, variables = self.table, self.table.variables(binder)
        uses = self.within.get(binder, [])
        for use in uses:
            if use.binder is binder and self._stands_apart(use):
                parent = next(v for v in variables if use.symbol.is_of(v))
                written = any(other.symbol is parent for other in uses)
                if not written or use.symbol.called is not None or use.symbol.value.known != parent.value.known:
                    _depends(use.symbol, [parent])
        aside = {part for each in parts(binder) if each.text == "aside" for part in parts(each)}
        seen = any(use.binder is binder and use.expr not in aside for use in uses)
        indices = {mark[1:] for use in uses for mark in use.symbol.name.marks if mark[0] == "_"}
        seen = seen or any(variable.name.letter in indices for variable in variables)
        sample = any(v.name.among("S") or (v.value.known == "arrow" and v.name.among(DATA + RANDOM)) for v in variables)
        if not is_average(binder) and (seen or binder.text not in _CHOICES):
            if any(v.name.among("S") for v in variables):
                self._hide_in_draws([use.symbol for use in uses if use.binder is None], variables)
            for use in (each for each in uses if each.binder is None and each.symbol.declared is None):
                if _varies_unseen(use, binder, variables, seen):
                    _depends(use.symbol.owner, variables)
                elif binder.text in ("lim", "argmin", "argmax") and use.symbol.is_bare:
                    self.unaffected.append((use.symbol, variables[0]))
            return
        outside = {use.symbol for use in table.uses if use.formula == formula and not _is_under(use, table, variables)}
        chosen, rest = [], []
        if variables[0].name == OUTCOME:
            # In E_j E_k[X] the inner mean may be a conditional one, and so its law may vary.
            inner = [part.args[2] for part in parts(binder.args[1]) if part.kind == "clause" and part.text == "law"]
            chosen += [table.of[law] for law in inner if law.kind == "name" and law.name == Name("P") and law.args]
        for use in uses:
            symbol = use.symbol
            if use.binder is not None and not self._stands_apart(use):
                estimator = use.binder.text in _CHOICES and use.binder not in self._inner(use, binder)
                if estimator and is_average(binder) and is_suspect(symbol):
                    chosen.append(symbol)
                continue
            rank = self.rank(symbol, symbol in outside)
            args = table.arguments[use.expr]
            copy = any(symbol.name.unprimed == v.name.unprimed for v in variables)
            if rank == FIXED or copy or use.expr in aside or any(table.of.get(arg) in variables for arg in args):
                continue
            if any(table.of.get(part) in variables for arg in args for part in parts(arg)) and not is_suspect(symbol):
                continue
            if self._of_other_sample(use, variables):
                continue
            weights = all(variable.name.among(COEFFICIENTS) for variable in variables)
            data = symbol.name.among(RANDOM) or (symbol.name.among(DATA) and (symbol.labels or weights))
            if seen and data and binder.text in ("derivative", "integral") and not _FROM_DATA & set(symbol.name.style):
                rest.append(symbol)
                continue
            partner = symbol.name.among(LABELS) and any(v.name.among("xX") for v in variables) and symbol not in outside
            signs = all(v.name.among(NOISE) for v in variables)
            suspect = is_suspect(symbol) and not (seen and signs and symbol.name.among(RANDOM) and symbol.labels)
            suspect |= symbol.name in self.adaptive or (binder.text != "integral" and NEXT in symbol.name.marks)
            # The g_t of a stochastic method is made from the index that is drawn.
            suspect |= (
                symbol.name.among(GRADIENTS)
                and symbol.called is None
                and all(v.name.among(MEMBER_INDICES) for v in variables)
            )
            suspect |= binder.text == "derivative" and self._is_unapplied(use, binder)
            strict = not seen or sample or binder.text in ("derivative", "integral")
            drawn_too = symbol.owner.bound and seen
            integrand = (
                not seen and symbol.is_bare and symbol.name in (Name("f"), Name("g")) and symbol.value.known != "arrow"
            )
            (chosen if suspect or partner or integrand or (strict and rank == OPEN and not drawn_too) else rest).append(
                symbol
            )
        if not seen and (not chosen or binder.text in ("derivative", "integral")):
            open_to = [symbol for symbol in rest if not symbol.name.among(CONSTANTS) or symbol.labels]
            if binder.text in ("E", "P", "Var"):
                open_to = [symbol for symbol in open_to if symbol not in self.limits | self.values] or open_to
                open_to = [symbol for symbol in open_to if symbol not in self._at_other_draws(uses)]
            chosen += [symbol for symbol in open_to if symbol not in outside] or ([] if chosen else open_to)
        for symbol in chosen:
            _depends(symbol.owner, variables)
        if is_average(binder):
            self.unaffected += [(symbol, variables[0]) for symbol in rest if not symbol.name.among(CONSTANTS)]

    def _is_unapplied(self, use: Use, derivative: Expr) -> bool:
        """Is it a function that is written without its variable? A prime or a bare ∇ does not say what is constant."""
        name, head = use.symbol.name, derivative.nodes[:1]
        if not use.symbol.is_bare or use.symbol.value.known not in ("number", ""):
            return False
        summands = (arg for part in parts(derivative) if part.kind == "add" for arg in part.args)
        is_unsaid = any(not node.sub and (node.opener or node.sign == "∇") for node in head)
        is_loss = name.among("Lℓ") and any(each.name.among(WEIGHTS) for each in self.table.variables(derivative))
        return name.among("f" + "ghuvpφϕ" * is_unsaid) or (is_loss and use.expr in summands)

    def _of_other_sample(self, use: Use, variables: list[Symbol]) -> bool:
        """Neither L_S nor z_i depends on the sample S'."""
        if len(variables) != 1 or not variables[0].name.among("S"):
            return False
        symbol, own = use.symbol, variables[0].name
        shown = {*symbol.labels, *(spelling(arg.name) for arg in self.table.arguments[use.expr] if arg.is_plain_name)}
        if shown & {"S", "S'"}:
            return spelling(own) not in shown
        twin = own._replace(marks=symbol.name.marks)
        return symbol.name.among(DATA) and symbol.is_indexed and twin != own and twin in self.table.bound

    def _at_other_draws(self, uses: list[Use]) -> set[Symbol]:
        """The f of E_{x,x'}[f(x')], which shows what it depends on."""
        drawn = {use.expr for use in uses if use.binder is not None and use.binder.text in ("E", "P", "Var")}
        return {use.symbol for use in uses if not drawn.isdisjoint(self.table.arguments[use.expr])}

    def _hide_in_draws(self, symbols: list[Symbol], samples: list[Symbol]) -> None:
        shown = {
            use.symbol
            for use in self.table.uses
            if any(arg.is_plain_name and arg.name.among("S") for arg in self.table.arguments[use.expr])
        }
        for symbol in (each for each in symbols if each not in shown):
            if symbol.declared is None and (is_suspect(symbol) or (symbol.name.among(DATA) and symbol.is_indexed)):
                _depends(symbol.owner, samples)

    def _inner(self, use: Use, binder: Expr) -> tuple[Expr, ...]:
        return use.above[use.above.index(binder) :]

    def _hide_in_definitions(self) -> None:
        """A name that is defined from a variable depends on it, under any binder of that variable."""
        table = self.table
        equations = [
            e
            for formula in table.formulas[1:]
            for e in asserted(formula)
            if e.kind == "relation" and e.text == "=" and e.args[0] in table.of
        ]
        free = {use.expr: use for use in table.uses if use.binder is None or self._stands_apart(use)}
        for equation in equations * 2:
            left, right = equation.args
            defined = table.of[left]
            if left not in free or defined.declared is not None:
                continue
            shown = {each for part in parts(left) if (symbol := table.of.get(part)) for each in (symbol, symbol.owner)}
            if samples := [each for each in (*defined.owner.hidden, *shown) if each.name.among("S") and each.bound]:
                self._hide_in_draws([free[part].symbol for part in parts(right) if part in free], samples)
            sources = [free[part].symbol.owner for part in parts(right) if part in free]
            needed = [v for source in sources for v in (source, *source.hidden) if v.bound and v not in shown]
            for use in table.uses:
                if use.symbol is defined and use.binder is None:
                    binders = [each for each in use.above if each.kind == "binder"]
                    _depends(defined.owner, [v for each in binders for v in table.variables(each) if v in needed])


def _varies_unseen(use: Use, binder: Expr, variables: list[Symbol], seen: bool) -> bool:
    """Under a limit, an extreme or a sum. `seen` says whether the variable is written anywhere."""
    symbol, name = use.symbol, use.symbol.name
    is_word, is_estimate = len(name.letter) > 1, "hat" in name.style and symbol.called is None
    if symbol.random and any(v.name.among("PD") and not v.name.marks for v in variables):
        return True  # a plain mean may be under the law that runs
    if binder.text == "lim":  # with the size of the sample
        return bool(_FROM_DATA & set(name.style)) or (symbol.is_bare and (is_word or name.among(RANDOM + "S")))
    if binder.text in ("argmin", "argmax"):
        summands = (part for each in parts(binder) if each.kind == "add" for part in each.args)
        is_objective = name.among(OBJECTIVES) and not symbol.is_indexed and "star" not in name.marks
        is_normaliser = name.among("Z") and symbol.is_bare and not any(each.text in AVERAGES for each in use.above)
        return symbol.called is None and (is_word or is_normaliser or (is_objective and use.expr in summands))
    ends = {word[-1:] for word in (name.letter * is_word, *filter(None, symbol.labels))} & set("ijk")
    return not seen and any(v.name.letter in ends or (is_estimate and v.name.among(HYPOTHESES)) for v in variables)


def _depends(symbol: Symbol, variables: list[Symbol]) -> None:
    symbol.hidden += [v for v in variables if v not in symbol.hidden and v is not symbol and symbol not in v.hidden]


def _is_under(use: Use, table: Table, variables: list[Symbol]) -> bool:
    names = {variable.name.unprimed for variable in variables}
    return any(v.name.unprimed in names for each in use.above if each.kind == "binder" for v in table.variables(each))


def _is_plain_mean(expr: Expr) -> bool:
    return expr.kind == "mean" or (expr.kind == "property" and expr.text in ("subgaussian", "independent"))


def is_declared_random(symbol: Symbol) -> bool:
    declared = symbol.declared
    term = declared if isinstance(declared, Term) or declared is None else declared.body
    return term is not None and is_random(term)
