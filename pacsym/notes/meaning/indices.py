"""Which names are integers, and what an index runs over where a sum does not say."""

from pacsym.notes.meaning.inference import Clue, Inference
from pacsym.notes.meaning.symbols import Symbol, Table, Use
from pacsym.readers.latex.expressions.alphabet import (
    COUNTS,
    EXAMPLES,
    INDEX_LETTERS,
    INDICES,
    INTEGERS,
    MEMBER_INDICES,
    PAIRED_INDICES,
    SAMPLE_SIZES,
)
from pacsym.readers.latex.expressions.tree import Expr, Name, parts


class Integers:
    """Marks the symbols, functions and sets that are whole. `clauses` are those whose variable is."""

    def __init__(self, table: Table, inference: Inference, hints: list[Clue], conventions: bool) -> None:
        self.table, self.types = table, inference.of
        self.use: dict[Expr, Use] = {use.expr: use for use in table.uses}
        self.clauses: set[Expr] = set()
        equations = [each for each in table.formulas[1:] if each.kind == "relation" and each.text == "="]
        differences = {table.of.get(each.args[0]) for each in equations if each.args[1].kind in ("add", "norm")}
        for symbol in table.symbols.values():
            usual = conventions and symbol.is_bare and symbol.name in map(Name, INTEGERS)
            usual &= not any(Clue(symbol.name, False, kind) in hints for kind in ("real", "quantity"))
            usual &= not (symbol.name == Name("d") and symbol in differences)
            hinted = Clue(symbol.name, bool(symbol.labels), "integer") in hints and symbol.called is None
            symbol.whole = usual or hinted
        for expr, above, formula in table.enclosed:
            self._from_part(expr, stated=formula > 0 and all(each.text == "forall" for each in above))
        for _ in range(2):
            for use in table.uses:
                self._from_indices(use)

    def _from_part(self, expr: Expr, stated: bool) -> None:
        if expr.kind in ("binder", "stretch"):
            head = expr.args[0]
            counting = head.text == "unstated" and head.args[0].name.among(INDEX_LETTERS)
            if head.text in ("range", "onward") or counting or expr.text == "lim":
                self.clauses.add(head)
                self.make_whole(*head.args[2:])
            elif head.text == "in" and head.args[2].kind == "numbers" and head.args[2].text[0] in "NZ":
                self.clauses.add(head)
            elif head.text == "law" and head.args[2].kind == "law_of":
                self.make_whole(*head.args[2].args[1:])
        elif expr.kind in ("range", "numbers") or (expr.kind == "function" and expr.text in ("binomial", "factorial")):
            self.make_whole(*expr.args[expr.text == "binomial" and expr.args[0].kind == "divide" :])
        elif expr.kind == "coordinate" or (expr.kind == "power" and self.types[expr].known == "law"):
            self.make_whole(expr.args[1])
        elif expr.kind == "relation" and expr.text == "∈" and stated and self._is_asserted(expr):
            members = expr.args[1]
            if members.kind == "range" or (members.kind == "numbers" and members.text[0] in "NZ" and not members.args):
                self.make_whole(*expr.args[: expr.args[0].kind == "name"])

    def _is_asserted(self, relation: Expr) -> bool:
        return any(relation is each or (each.text == "and" and relation in each.args) for each in self.table.formulas)

    def make_whole(self, *exprs: Expr) -> None:
        for expr in exprs:
            if expr.kind in ("add", "negative", "product", "lattice") or expr.text in ("above", "below"):
                self.make_whole(*(arg for arg in expr.args if expr.kind != "product" or self._is_counted(arg)))
            elif (use := self.use.get(expr)) is not None and self.types[expr].known == "number":
                if use.binder is None or not use.symbol.is_bare:
                    use.symbol.whole = True
                elif use.binder.args[0].text in ("all", "in", "unstated"):
                    self.clauses.add(head := use.binder.args[0])
                    for members in head.args[2:]:
                        self.types[members].root.whole = True

    def _is_counted(self, factor: Expr) -> bool:
        return factor.kind != "name" or factor.name.among(INDEX_LETTERS + COUNTS)

    def _counts(self, index: Expr, is_subscript: bool) -> bool:
        """Does this argument show that its function is a sequence?"""
        if any(part.kind in ("divide", "power") or "." in part.text for part in parts(index)):
            return False
        uses = [self.use[part] for part in parts(index) if part in self.use]
        if any(use.binder is not None and use.binder.args[0] in self.clauses for use in uses):
            return True
        letters = all(use.symbol.name.among(INDEX_LETTERS) and use.symbol.is_bare for use in uses)
        reals = any(use.binder is not None and use.binder.text not in ("forall", "exists") for use in uses)
        counted = index.name.among("ijkn") or any(head.args[0].name == index.name for head in self.clauses)
        counted = counted or (index.is_plain_name and self.table.of[index].whole)
        return is_subscript and letters and not reals and (index.kind == "add" or counted)

    def _takes_only_indices(self, symbol: Symbol, at: int) -> bool:
        """As the w_t of w_t(i) and w_t(j) does."""
        written = (self.table.arguments[use.expr] for use in self.table.uses if use.symbol is symbol)
        return all(args[at].is_plain_name and args[at].name.among(MEMBER_INDICES) for args in written if at < len(args))

    def _from_indices(self, use: Use) -> None:
        of = use.symbol.type.root
        for at, arg in enumerate(self.table.arguments[use.expr]):
            if of.kind != "arrow":
                break
            is_subscript = at < use.symbol.labels.count(None)
            indexes = is_subscript or self._takes_only_indices(use.symbol, at)
            if of.args[0].known == "number" and indexes and self._counts(arg, is_subscript):
                of.whole = True
            if of.whole or use.symbol.link == "coordinate" or (use.symbol.declared is not None and is_subscript):
                self.make_whole(arg)
            of = of.args[1].root


def _reached(table: Table) -> dict[Name, Expr]:
    """How far each sequence is written out in the facts, or else how far all its indices run."""
    uses = {use.expr: use for use in table.uses}
    taken = {use.symbol for use in table.uses if not use.formula and use.binder is not None}
    listed: dict[Name, dict[Name, Expr]] = {}
    ranged: dict[Name, dict[Name, Expr]] = {}
    for use in table.uses:
        index = uses.get(table.arguments[use.expr][0]) if use.symbol.is_indexed else None
        if index is None or index.binder is None or index.binder.args[0].text != "range":
            continue
        last = index.binder.args[0].args[3]
        if last.is_plain_name and uses[last].binder is None and uses[last].symbol not in taken:
            ends = listed if use.formula and index.binder.kind == "stretch" else ranged
            ends.setdefault(use.symbol.name.unprimed, {})[last.name] = last
    return {name: next(iter(ends.values())) for name, ends in (ranged | listed).items() if len(ends) == 1}


def _sequences(binder: Expr) -> set[Name]:
    """The names that its variable is an index of."""
    index = binder.args[0].args[0].name
    members = (part for part in parts(binder.args[1]) if part.kind == "name")
    return {member.name for member in members if any(arg.name == index for arg in member.args)}


class Counts:
    """Index letters and the sequences that they index fall into groups, and a group may have one length."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.group: dict[Name, Name] = {}
        found: list[tuple[Name, Expr]] = []
        guessed: list[tuple[Name, Expr]] = []
        for use in table.uses:
            for index in table.arguments[use.expr][: use.symbol.labels.count(None)][:1]:
                if index.is_plain_name and index.name.among(INDEX_LETTERS):
                    self.group[self._root(use.symbol.name)] = self._root(index.name)
        later: dict[tuple[Symbol, int], Name] = {}  # an index of each place but the first
        for use in table.uses:
            for at, index in enumerate(table.arguments[use.expr][1 : use.symbol.labels.count(None)]):
                if index.is_plain_name and index.name.among(INDICES) and use.binder is None and not use.formula:
                    self.group[self._root(index.name)] = self._root(later.setdefault((use.symbol, at), index.name))
        samples = [part.args[0].name for part in table.parts if (part.kind, part.text) == ("law_of", "sequence")]
        draws = [use.symbol.name for use in table.uses if use.symbol.is_indexed and use.symbol.name.among(EXAMPLES)]
        for sample in (name for name in samples if name.among("S") and draws):
            self.group[self._root(sample)] = self._root(draws[0])
        for head in (part for part in table.parts if part.kind == "clause" and part.text == "unstated"):
            sides = head.args[1].args if head.args[1].kind == "relation" else ()
            if sides and all(side.is_plain_name and side.name.among(PAIRED_INDICES) for side in sides):  # j > i
                self.group[self._root(sides[0].name)] = self._root(sides[1].name)
        open_sums = (
            part for part in parts(table.formulas[0]) if part.kind == "binder" and part.args[0].text == "unstated"
        )
        summed = {name for each in open_sums for name in _sequences(each)}
        own: list[tuple[Name, Expr]] = []  # the ranges of the very sequences that the claim gives none
        for expr, _, _ in table.enclosed:
            if expr.kind in ("binder", "stretch"):
                variable, _, *domain = expr.args[0].args
                if expr.args[0].text == "range" and domain[0].text == "1":
                    ends = domain[1:]
                elif expr.args[0].text == "range" and domain[0].kind == "add":  # it goes on where another ends
                    ends = [end for end in (domain[0].args[0], domain[1]) if end.name.among("tT")]
                else:
                    is_sample = expr.args[0].text == "law" and domain[0].kind in ("law_of", "power")
                    ends = list(domain[0].args[1:]) if is_sample else []
                found += (pairs := [(variable.name, end) for end in ends])
                own += pairs if summed and pairs and summed & {variable.name, *_sequences(expr)} else []
            guessed += self._averages(expr)
        divisors = [expr.args[1] for expr, _, formula in table.enclosed if expr.kind == "divide" and not formula]
        roots = [divisor.args[0] if divisor.text == "sqrt" else divisor for divisor in divisors]
        first = "i" if Name("i") in table.bound else "ij"  # the j of x_ij need not run as far as the i
        loosely = [(Name(letter), root) for root in roots for letter in first if root.name.among(SAMPLE_SIZES)]
        self.lengths: dict[Name, Expr | None] = {}
        self.reached = _reached(table)
        running = {use.expr.name for use in table.uses if use.binder and not use.formula}
        general = {use.expr for use in table.uses if use.binder}
        for pairs in (own, found, guessed, loosely):
            lengths: dict[Name, dict[Name, Expr]] = {}
            for name, count in pairs:
                if count.is_plain_name and count.name not in running and count not in general:
                    lengths.setdefault(self._root(name), {})[count.name] = count
            for root, last in lengths.items():
                self.lengths.setdefault(root, next(iter(last.values())) if len(last) == 1 else None)

    def _averages(self, expr: Expr) -> list[tuple[Name, Expr]]:
        """1/n before a sum with no range, or n under it, gives the number of its terms."""
        pairs = [(expr.args[0], expr)] if expr.kind == "divide" else []
        pairs += list(zip(expr.args[1:], expr.args, strict=False)) if expr.kind == "product" else []
        return [
            (total.args[0].args[0].name, share.args[1])
            for total, share in pairs
            if total.kind == "binder" and total.args[0].text == "unstated"
            if share.kind == "divide" and share.args[1].name.among(SAMPLE_SIZES + "T")
        ]

    def _root(self, name: Name) -> Name:
        name = name.unprimed.unbold
        while self.group.get(name, name) != name:
            name = self.group[name]
        return name

    def picks_coordinates(self, symbol: Symbol) -> bool:
        indices = (part.args[1] for part in self.table.parts if part.kind == "coordinate")
        return any(self._root(index.name) == self._root(symbol.name) for index in indices)

    def key(self, symbol: Symbol) -> Name:
        return self._root(symbol.name)

    def length(self, symbol: Symbol) -> Expr | None:
        return self.lengths.get(self._root(symbol.name))
