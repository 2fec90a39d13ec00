"""Proofs in the wider language, made without the search: one rule, and plain logic and arithmetic for its subgoals."""

from pacsym.kernel import Rejected
from pacsym.kernel.lemmas import lemma
from pacsym.kernel.verdicts import replay
from pacsym.kernel.wide.context import WideContext
from pacsym.kernel.wide.rules import RULES, apply
from pacsym.readers.formula import read_condition, read_term
from pacsym.readers.scope import Scope
from pacsym.terms.term import Term
from pacsym.terms.vocabulary.probability import all_variables
from tests.kernel.forging import arithmetic, text
from tests.probability.reading import problem

NAMES = """
let x, y : real; let n, k : int; let Z : set; let H : finite_set; let h in H; let z in Z; let a, b : int -> real
let r, q : H -> real; let f, g : Z -> real; let phi : real -> real; let psi : vector -> real; let u, v : vector
let w : int -> vector; let D, Q : law(Z); let N : law(real); let J, K : finite_set(H)
"""


class Step:
    """From `assumption; assumption |- claim`."""

    def __init__(self, sequent, names=NAMES):
        given, _, claim = sequent.rpartition("|-")
        lines = [names, *(f"assume {part}" for part in given.split(";") if part.strip()), f"claim {claim}"]
        self.problem = problem("; ".join(lines))
        self.context = WideContext.of(self.problem)
        self.goal = self.context.step.claim

    def read(self, item):
        """`'words'` is text, `?C` a condition, `@` the last assumption, and `new x` a name like x."""
        if isinstance(item, Term):
            return item
        if item.startswith("'"):
            return text(item.strip("'"))
        if item == "@":
            return self.context.outcomes.surely(self.problem.assumptions[-1])
        if item.startswith("new "):
            return self.context.fresh(self.read(item[4:]))
        scope = Scope()
        scope.variables = {name.name: name for name in (*self.problem.declared, *all_variables(self.problem.claim))}
        return read_condition(item[1:], scope) if item[0] == "?" else read_term(item, scope, want=("any",))

    def follows(self, name, *items):
        """By the rule or the scheme of this name."""
        data = [self.read(item) for item in items]
        try:
            rule, data = (name, data) if name in RULES else ("apply", [lemma(name, *data)])
            return all(closes(*subgoal) for subgoal in apply(rule, self.context, self.goal, *data))
        except (Rejected, ValueError):
            return False


def closes(context, goal):
    try:
        if not isinstance(context, WideContext):
            replay(context, goal, arithmetic())
            return True
        if goal in context.facts or context.normal.holds(goal):
            return True
        if closes(*apply("scalar", context, goal, *context.facts)[0]):
            return True
        if goal.op == "forall":
            return closes(*apply("any", context, goal, context.fresh(goal.variable))[0])
        if goal.op in ("and", "=>"):
            return all(closes(*subgoal) for subgoal in apply("split", context, goal))
    except Rejected:
        pass
    return False
