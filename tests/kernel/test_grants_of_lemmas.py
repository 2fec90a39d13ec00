"""What the proof of a lemma was granted reaches its user: as its own grant, as a loan, or not at all."""

from dataclasses import replace
from itertools import product

import pytest

from pacsym.checking.entry import check_paths
from pacsym.checking.jobs import Search
from pacsym.kernel import Certificate, Proof, Rejected, judge
from pacsym.kernel.certificate import in_the_calculus
from pacsym.kernel.lemmas import earlier, theorem
from pacsym.kernel.wide.context import WideContext
from pacsym.kernel.wide.rules import apply, statement
from pacsym.kernel.wide.theorems import general
from pacsym.terms import build
from pacsym.terms.statements import Theorem
from pacsym.terms.term import number
from tests.kernel.by_hand import Step
from tests.kernel.forging import arithmetic, text

NAMES = """
let D, Q : law(real); let f, g : real -> real; let N : real -> int; let n : int; let F, G : set(real -> real)
let Z : set; let u : Z -> real; let a : real
"""
NORMAL = "Normal(0, 1)"


def proved(sequent, *, borrows=False):
    step = Step(sequent, NAMES).problem
    return Theorem("known", step.assumptions, step.claim, frozenset(("regularity",)), borrows=borrows)


def value(step, name, written):
    if name in "DQ":
        return step.read(f"E(t for t ~ {written})").domain
    return step.read(f"fun({written} for t in real)" if name in "fgN" else written)


def use(known, sequent, **texts):
    """How the step may use the theorem. A name without a value stands for itself."""
    step = Step(sequent, NAMES)
    context = WideContext.of(replace(step.problem, theorems=(known,)))
    values = {x: value(step, x.name[1:], texts[x.name[1:]]) for x in general(known).parameters if x.name[1:] in texts}
    own = {f"^{name.name}": name for name in step.problem.declared}
    pairs = ((x, values[x] if x in values else own[x.name]) for x in general(known).parameters)
    return outcome(context, theorem("known", *(part for pair in pairs for part in pair)))


def outcome(context, named):
    try:
        statement(context, named)
    except Rejected as error:
        assert "heavy tails" in str(error)
        return "refused"
    return "borrowed" if context.ledger.borrows else "granted"


@pytest.mark.parametrize(
    ("sequent", "law", "expected"),
    [
        ("|- E(f(t)*g(t) for t ~ D) = 0", "D", "granted"),
        ("|- E(f(t) for t ~ D) = g(0)", "D", "borrowed"),
        (f"|- E(f(t) for t ~ {NORMAL}) = g(0)", NORMAL, "borrowed"),
        ("|- E(f(t) for t ~ D) = g(0)", NORMAL, "refused"),  # its statement would not show the named law
        ("|- f(0) = g(0)", NORMAL, "refused"),
    ],
)
def test_a_part_that_the_step_does_not_write_is_borrowed(sequent, law, expected):
    assert use(proved("E(f(t) + g(t) for t ~ D) = 0 |- 1 < 2"), sequent, D=law, f="f(t)", g="g(t)") == expected


@pytest.mark.parametrize(
    ("texts", "usable"),
    [
        ({"D": "D", "f": "f(t)"}, True),
        ({"D": "D", "f": "exp(t^2)"}, True),
        ({"D": "signs", "f": "exp(t^2)"}, True),
        ({"D": NORMAL, "f": "exp(t^2)"}, False),
    ],
)
def test_a_step_that_has_borrowed_is_not_used_under_a_named_law(texts, usable):
    """It may have borrowed the mean of f, which gives this tail. Under the normal law exp(t^2) has a heavier one."""
    tail = "exists c in real : forall s in real : s > 0 => P(f(t) >= s for t ~ D) <= c/s"
    user = "|- P(f(t) > 0 for t ~ D) = 0"
    assert use(proved(f"|- {tail}"), user, **texts) == "granted"
    assert use(proved(f"|- {tail}", borrows=True), user, **texts) == ("borrowed" if usable else "refused")


@pytest.mark.parametrize(("assumed", "expected"), [("1 < 2", "borrowed"), ("f(t) = exp(t^2)", "refused")])
def test_nor_as_an_earlier_step_once_its_unknown_has_a_formula(assumed, expected):
    first = proved(f"|- P(f(t) >= 1 for t ~ {NORMAL}) <= a", borrows=True)
    context = WideContext.of(
        replace(Step(f"forall t in real : {assumed} |- f(0) = 1", NAMES).problem, earlier=(first,))
    )
    assert outcome(context, earlier(0)) == expected
    assert ("regularity" in context.ledger.cited) == (expected == "borrowed")


def test_a_loan_is_on_record_for_the_steps_that_follow(tmp_path):
    path = tmp_path / "loan.pac"
    path.write_text(
        "theorem loan\nlet X : random(real)\nassume 0 <= X <= 1\nclaim E(X) <= 1\ncalc\n  0 <= X\n"
        "  => subgaussian(X, (1 - 0)/2)\ncalc\n  P(X - E(X) >= 1/2)\n"
        "  <= exp(-(1/2)^2/(2*((1 - 0)/2)^2)) by subgaussian_tails\n  <= 1\n"
    )
    _, run = check_paths([str(path)], Search())
    (unit,) = (unit for units in run.units.values() for unit in units)
    loans = {each.name: each.borrows for each in unit.facts.theorems}
    assert (loans["loan"], loans["loan.3"], loans["loan.3-4"]) == (False, True, True)


@pytest.mark.parametrize("borrows", [False, True])
@pytest.mark.parametrize("route", ["earlier", "theorem", "first language", "inside the wider"])
def test_the_rules_for_numbers_pass_a_loan_on(route, borrows):
    step = Step("|- exp(a) > a", NAMES).problem
    known, (a,) = proved("|- exp(a) > a", borrows=borrows), step.claim.free
    quoted = arithmetic(theorem("known", a))
    proof = {
        "earlier": arithmetic(earlier(0)),
        "theorem": quoted,
        "first language": Proof("probability.theorem", (text("known"), a), (arithmetic(), arithmetic())),
        "inside the wider": in_the_calculus(Proof("scalar", (), (quoted,))),
    }[route]
    assert judge(replace(step, earlier=(known,), theorems=(known,)), Certificate("proved", proof)).borrows == borrows


@pytest.mark.parametrize(("beside", "borrows"), [("E(s) = 0", False), ("P(s > 0 given s + t) >= 0", True)])
def test_a_step_beside_which_a_law_is_forgotten_borrows(beside, borrows):
    """There the inner mean grants that of exp(s^2), though on its own it is over t alone."""
    names = "let D : law(real); let s, t ~ D"
    step, other = (Step(f"|- {each}", names).problem for each in ("0*E(exp(s^2)*t given s) = 0", beside))
    step = replace(step, earlier=(Theorem("beside", (), other.claim),))
    assert judge(step, Certificate("proved", in_the_calculus(Proof("plain")))).borrows == borrows


@pytest.mark.parametrize("assumed", ["a > 0 or {}", "not {}", "{} => a > 0"])
@pytest.mark.parametrize(("formula", "expected"), [("t", "granted"), ("t^2", "refused")])
def test_a_generating_function_is_asked_about_wherever_it_stands(assumed, formula, expected):
    """Each grants the mean of exp(f), which t^2 lacks under the normal law."""
    step = Step(f"{assumed.format('subgaussian(f(z), 1)')} |- 1 < 2", f"{NAMES}; let z ~ D").problem
    known = Theorem("known", step.assumptions, step.claim, frozenset(("regularity",)))
    assert use(known, "|- 1 < 2", D=NORMAL, f=formula, a="1") == expected


@pytest.mark.parametrize(
    ("written", "formed", "texts"),
    [
        ("1/tanh(f(t))", "1/t", {"f": "1"}),
        ("g(f(t))", "g(f(t) - indicator(t > 0)*(1 - tanh(t)))", {"f": "1", "g": "1/t"}),
        ("f(t)^g(t)", "f(t)^(-g(t))", {"f": "t", "g": "2"}),
        (
            "sup(f(y)*g(t) for y in real if y <= g(t))",
            "sup(f(y)*g(t) for y in real if y <= t)",
            {"f": "exp(t^2)", "g": "1"},
        ),
    ],
)
def test_a_constant_put_for_a_function_does_not_hide_what_its_shape_granted(written, formed, texts):
    """With these values the written body is constant or t^2, and the formed one has no mean under the normal law."""
    sequent = f"E({written} for t ~ D) = 0 |- 1 < 2"
    step = Step(sequent, NAMES)
    assert step.context.normal.regularity.allows(step.read(f"E({formed} for t ~ D)"))
    assert use(proved(sequent), "|- 1 < 2", D=NORMAL, **texts) == "refused"


@pytest.mark.parametrize(("end", "granted"), [("N(t) + 1", True), ("floor(exp(t^2))", False)])
def test_a_sum_with_a_random_end_grants_none_with_a_larger_one(end, granted):
    step = Step("|- E(sum(f(t) for i in 1..N(t)) for t ~ D) = 0", NAMES)
    assert step.context.normal.regularity.allows(step.read(f"E(sum(f(t) for i in 1..{end}) for t ~ D)")) == granted


@pytest.mark.parametrize(("members", "granted"), [("F", True), ("G", False)])
def test_the_members_of_one_set_grant_nothing_to_those_of_another(members, granted):
    step = Step("forall h in F : E(h(t) for t ~ D) = 0 |- subset(F, G)", NAMES)
    every = step.read(f"?forall h in {members} : E(h(t)^2 for t ~ D) = 0")
    assert step.context.normal.regularity.within(every).allows(every.body.args[0]) == granted


@pytest.mark.parametrize(
    ("body", "expected"),
    [("tanh(u(z)) for z in Z", "borrowed"), ("1 for z in Z", "refused"), ("tanh(f(z)) for z in real", "refused")],
)
def test_a_bounded_function_may_have_an_integral_only_over_an_unknown_set(body, expected):
    known = proved("integral(u(z)*tanh(u(z)) for z in Z) = 0 |- 1 < 2")
    user = "|- E(f(t) for t ~ D) = integral(u(z) for z in Z)"
    step = Step(user, NAMES)
    function = step.read(f"fun({body})")
    context = WideContext.of(replace(step.problem, theorems=(known,)))
    pairs = ((x, function if x.name == "^u" else function.domain) for x in general(known).parameters)
    assert outcome(context, theorem("known", *(part for pair in pairs for part in pair))) == expected


def test_an_equation_makes_no_written_series_a_double_one():
    """Rows and columns may have different totals, and a theorem that wrote no double series would not be asked."""
    rows, columns = (f"forall {x} in int : {h}({x}) = sum(p(i, j) for {y} in 1..inf)" for h, x, y in ("rij", "cji"))
    claim = "sum(r(i) for i in 1..inf) = sum(c(j) for j in 1..inf)"
    step = Step(f"{rows}; {columns} |- {claim}", "let p : (int, int) -> real; let r, c : int -> real")
    data = (part for fact in step.problem.assumptions for part in (fact, number(0), number(0)))
    ((context, goal),) = apply("rewrite", step.context, step.goal, *data)
    assert context.normal.term(goal.args[0]).body.op == "series"
    assert not context.normal.holds(goal)


SHAPES = ("f({})", "g({})", "{}*t", "{} - 1", "exp({})", "1/({})", "log({})", "tanh({})", "sum({} for i in 1..N(t))")
BODIES = [outer.format(f"({inner.format('f(t)')})") for outer, inner in product(SHAPES, ("{}", *SHAPES))]
BODIES += [shape.format("t") for shape in SHAPES]


def test_whatever_a_theorem_was_granted_has_light_tails_where_it_is_used_for_formulas():
    user = Step("|- 1 < 2", NAMES)
    names = {name.name: name for name in user.problem.declared}
    means, uses = [user.read(f"E({body} for t ~ D)") for body in BODIES], 0
    choices = [{"f": f, "g": g, "N": "3", "D": NORMAL} for f, g in product(("1", "t^2", "1/t"), ("1", "1/t"))]
    choices = [{names[name]: value(user, name, said) for name, said in each.items()} for each in choices]
    for body in BODIES:
        sequent = f"E({body} for t ~ D) = f(0) + g(0) + N(0) |- 1 < 2"
        known, regularity = proved(sequent), Step(sequent, NAMES).context.normal.regularity
        context = WideContext.of(replace(user.problem, theorems=(known,)))
        granted = list(filter(regularity.allows, means))
        for values in choices:
            pairs = ((x, values[names[x.name[1:]]]) for x in general(known).parameters)
            if outcome(context, theorem("known", *(part for pair in pairs for part in pair))) == "granted":
                uses += 1
                for mean in granted:
                    assert context.normal.regularity.allows(build.instantiate(mean, values)), (body, mean)
    assert uses > 50
