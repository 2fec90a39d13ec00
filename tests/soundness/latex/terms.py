"""Random typed terms over a few names, of the kinds that notes write."""

from flint import fmpq

from pacsym.terms import build, types
from pacsym.terms.term import INT, REAL, call, literal, number, sort, var
from pacsym.terms.typing import member_type, whole

SPACE, CLASS = var("Z", sort("set")), var("H", sort("finite_set"))
REALS = [var(name) for name in ("a", "b", "c", "lambda", "a_hat", "b'", "c_star")]
COUNTS = [var(name, INT) for name in ("n", "m")]
SEQUENCES = [var(name, types.arrow(INT, REAL)) for name in ("q", "r")]
TABLE = var("s", types.arrow(INT, INT, REAL))
FUNCTIONS = [var(name, types.arrow(REAL, REAL)) for name in ("f", "g")]
VECTORS = [var(name, types.VECTOR) for name in ("v", "w")]
POINTS = var("u", types.arrow(INT, types.VECTOR))
RANDOM = [var(name, types.random(REAL)) for name in ("X", "Y")]
LAW = var("D", types.law(types.element(SPACE)))
LOSS = var("ell", types.arrow(types.element(SPACE), REAL))
RISK = var("L", types.arrow(types.element(CLASS), REAL))
NAMES = [SPACE, CLASS, *REALS, *COUNTS, *SEQUENCES, TABLE, *FUNCTIONS, *VECTORS, POINTS, *RANDOM, LAW, LOSS, RISK]


class Maker:
    """With `sets`, terms may also run over the class and draw from the law."""

    def __init__(self, pick, sets):
        self.pick, self.sets, self.indices, self.leaves, self.random = pick, sets, [], [], False

    def index(self):
        base = self.pick.choice(self.indices * 3 + COUNTS)
        return self.pick.choice((base, base, base, base + 1, base - 1))

    def leaf(self):
        pick = self.pick
        if self.leaves and pick.random() < 0.5:
            return pick.choice(self.leaves)
        if self.random and pick.random() < 0.6:
            return pick.choice(RANDOM)
        if self.indices and pick.random() < 0.7:
            member = build.applied(pick.choice(SEQUENCES), self.index())
            return pick.choice((member, member, self.index(), build.applied(TABLE, self.index(), self.index())))
        constant = pick.choice((*map(number, (1, 2, 3, 10, 25)), literal(fmpq(1, 2))))
        return pick.choice((*REALS, *COUNTS, constant, constant, constant))

    def number(self, depth):
        if depth == 0 or self.pick.random() < 0.08:
            return self.leaf()
        makers = [self.arithmetic] * 6 + [self.function] * 3 + [self.over_range] * 3 + [self.length, self.mean]
        return self.pick.choice(makers + [self.over_set] * 2 * self.sets)(depth - 1)

    def arithmetic(self, depth):
        op, left = self.pick.choice("++--***//^n"), self.number(depth)
        if op == "^":
            return left ** self.pick.choice((number(2), number(3), number(-1), COUNTS[0], COUNTS[0] + 1))
        return -left if op == "n" else call(op, left, self.number(depth))

    def function(self, depth):
        name = self.pick.choice(["exp", "log", "log2", "sqrt", "abs", "floor", "max", "min", "f", "f", "count", "if"])
        if name == "f":
            return build.applied(self.pick.choice(FUNCTIONS), self.number(depth))
        if name == "count":
            return self.pick.choice((call("factorial", self.index()), call("binomial", self.index(), self.index())))
        if name == "if":
            return call("indicator", self.condition(depth))
        return call(name, *(self.number(depth) for _ in range(1 + (name in ("max", "min")))))

    def condition(self, depth):
        relation = call(self.pick.choice(("<", "<=", ">=", ">", "!=")), self.number(depth), self.number(0))
        return (
            call(self.pick.choice(("and", "or")), relation, self.condition(0)) if self.pick.random() < 0.2 else relation
        )

    def over_range(self, depth, vector=False):
        if len(self.indices) == 3:
            return self.vector(0) if vector else self.leaf()
        index = var("ijk"[len(self.indices)], INT)
        domain = call("range", self.pick.choice((0, 1, 1, 1)), self.index())
        if self.indices and self.pick.random() < 0.3:
            domain = build.binder("filter", index, domain, call("!=", index, self.indices[0]))
        self.indices.append(index)
        body = self.vector(depth) if vector else self.number(depth)
        self.indices.pop()
        op = "sum" if vector else self.pick.choice(("sum", "sum", "sum", "prod", "max_over", "min_over"))
        return build.binder(op, index, domain, body)

    def over_set(self, depth):
        op = self.pick.choice(("sum", "sup", "inf_over", "mean_over", "chance_over"))
        domain, function, name = (LAW, LOSS, "z") if op in ("mean_over", "chance_over") else (CLASS, RISK, "h")
        member = var(name, member_type(domain))
        if any(member in leaf.free for leaf in self.leaves):
            return self.leaf()
        self.leaves.append(value := build.applied(function, member))
        body = self.with_part(value, depth)
        self.leaves.pop()
        body = body > self.number(0) if op == "chance_over" else body
        return build.binder(op, member, domain if domain is LAW else whole(member.sort), body)

    def with_part(self, part, depth):
        """A term in which the part occurs."""
        body = self.number(depth)
        return body if part.free <= body.free else call(self.pick.choice("+*"), *self.pick.sample((part, body), 2))

    def mean(self, depth):
        outer, self.random = self.random, True
        body = self.with_part(self.pick.choice(RANDOM), depth)
        op = self.pick.choice(("E", "E", "E", "Var", "P"))
        found = call(op, body >= self.number(0) if op == "P" else body)
        self.random = outer
        return found

    def vector(self, depth):
        op = self.pick.choice("+-**s") if depth else ""
        if op == "*":
            return build.multiply(self.number(depth - 1), self.vector(depth - 1))
        if op == "s":
            return self.over_range(depth - 1, vector=True)
        if op:
            return build.arithmetic(op, self.vector(depth - 1), self.vector(depth - 1))
        return self.pick.choice(VECTORS + [build.applied(POINTS, index) for index in self.indices * 2])

    def length(self, depth):
        op = self.pick.choice(("dot", "dot", "norm", "norm", "norm_one", "norm_inf"))
        return call(op, *(self.vector(self.pick.randint(0, depth)) for _ in range(1 + (op == "dot"))))
