"""Regularity and densities are conventions. Pushed past what a step writes, each would contradict itself."""

from dataclasses import replace

import pytest

from pacsym.checking.entry import check_paths
from pacsym.checking.jobs import Search
from pacsym.kernel import Rejected
from pacsym.kernel.lemmas import lemma, theorem
from pacsym.kernel.wide.context import WideContext
from pacsym.kernel.wide.rules import apply, statement
from pacsym.kernel.wide.theorems import general
from pacsym.terms import build
from pacsym.terms.statements import Theorem
from pacsym.terms.term import Term, call, subterms, var
from pacsym.terms.types import IllTyped
from tests.kernel.by_hand import Step, closes
from tests.probability.reading import problem

REGULAR = frozenset(("regularity",))
# Its rows add up to 0, and its columns to 1, 0, 0, ...
STAIRS = "floor(indicator(i = j)/2 - indicator(i + 1 = j) + 1/2)"
BY_ROWS, BY_COLUMNS = (f"sum(sum({{0}} for {a} in 1..inf) for {b} in 1..inf)" for a, b in ("ji", "ij"))
SWAP = f"{BY_ROWS} = {BY_COLUMNS}"


def with_both_sums(step, body):
    sides = [step.read(side.format(body)) for side in (BY_ROWS, BY_COLUMNS)]
    inner = [step.read(f"?forall {s.variable.name} in int : 0 = 0") for s in sides]
    each = [
        all_.with_args((s.variable, all_.domain, call("converges", s.body)))
        for all_, s in zip(inner, sides, strict=True)
    ]
    return step.context.knowing(*(call("converges", side) for side in sides), *each), call("=", *sides)


def test_only_the_double_series_that_a_step_writes_may_be_added_in_any_order():
    step = Step(f"|- {SWAP.format('p(i, j)')}", "let p : (int, int) -> real")
    assert step.context.normal.holds(step.goal)
    context, swap = with_both_sums(step, f"max(-9, exp(p(i, j))*{STAIRS})")
    assert not context.normal.holds(swap)


@pytest.mark.parametrize("usable", [True, False])
def test_a_theorem_that_swaps_two_series_is_not_used_for_a_formula(usable):
    known = problem(f"let p : (int, int) -> real; claim {SWAP.format('p(i, j)')}")
    known = Theorem("known", known.assumptions, known.claim, REGULAR)
    step = Step(f"|- {SWAP.format('q(i, j)')}", "let q : (int, int) -> real")
    context = WideContext.of(replace(step.problem, theorems=(known,)))
    value = step.read("fun(fun(q(i, j) for j in int) for i in int)".replace("q(i, j)", "q(i, j)" if usable else STAIRS))
    named = theorem("known", *general(known).parameters, value)
    if usable:
        assert statement(context, named).op == "=>"
    else:
        with pytest.raises(Rejected):
            statement(context, named)


@pytest.mark.parametrize(
    ("claim", "formula"),
    [
        (SWAP.format("p(i, j)"), f"forall i in int : forall j in int : p(i, j) = {STAIRS}"),
        ("E(f(t) for t ~ Normal(0, 1))^2 >= 0", "forall t in real : f(t) = exp(t^2/3)"),
    ],
)
def test_an_earlier_step_about_an_unknown_is_not_used_once_that_has_a_wild_formula(claim, formula):
    names = "let p : (int, int) -> real; let f : real -> real; "
    earlier = (Theorem("first", (), problem(f"{names} claim {claim}").claim, REGULAR),)
    before, after = (problem(f"{names}{more} claim {claim}") for more in ("", f"assume {formula};"))
    statement(WideContext.of(replace(before, earlier=earlier)), Term("earlier", (), 0))
    with pytest.raises(Rejected):
        statement(WideContext.of(replace(after, earlier=earlier)), Term("earlier", (), 0))


@pytest.mark.parametrize("named", [Term("earlier", (), 0), theorem("first")])
@pytest.mark.parametrize(("body", "usable"), [("t^2", True), ("exp(t^2)", False)])
def test_a_mean_that_was_granted_over_one_outcome_is_not_known_to_exist_draw_by_draw(body, usable, named):
    """Beside `E(W given a + t)` the laws of a and t are forgotten, and this mean is granted since it holds a."""
    step = problem(f"let D : law(real); let a ~ D; let t ~ Normal(0, 1); claim E({body} + indicator(a > 0)) >= 0")
    first = (Theorem("first", step.assumptions, step.claim, REGULAR),)
    context = WideContext.of(replace(step, earlier=first, theorems=first))
    if named.op == "theorem":
        named = theorem("first", *general(first[0]).parameters, step.declared[0])
    if usable:
        statement(context, named)
    else:
        with pytest.raises(Rejected, match="heavy tails"):
            statement(context, named)


@pytest.mark.parametrize(
    ("written", "formed", "granted"),
    [
        ("exp(phi(t) - t^2)", "exp(2*phi(t))*t^4", True),
        ("exp(phi(t)*t)", "exp(2*phi(t)*t)", True),
        ("exp(phi(t) - t^2)", "exp(phi(t))*exp(t^2)", False),
        ("exp(-exp(phi(t))*t^2)", "exp(exp(phi(t))*t^2)", False),
        ("1/(1 + t^2 + phi(t)^2)", "1/t^2/(1 + phi(t)^2)", False),
        ("exp(phi(t))/(2 + Phi(t))", "exp(phi(t))/Phi(t)^2", False),
    ],
)
def test_a_harmless_mean_under_a_named_law_grants_none_that_is_infinite_for_every_function(written, formed, granted):
    step = Step(f"|- E({written} for t ~ Normal(0, 1)) = 17")
    assert step.context.normal.holds(call("converges", step.read(f"E({formed} for t ~ Normal(0, 1))"))) == granted


@pytest.mark.parametrize("bounded", ["0*f(t)", "min(abs(f(t)), 1)", "f(t)*indicator(abs(f(t)) < 1)"])
def test_a_theorem_about_a_bounded_value_grants_no_generating_function_of_what_is_inside_it(bounded):
    known = problem("let Z : set; let D : law(Z); let g : Z -> real; let z ~ D; claim subgaussian(g(z), 1)")
    known = Theorem("known", known.assumptions, known.claim)
    step = Step("|- P(f(t) > x for t ~ D) = E(f(t) for t ~ D)")
    context = WideContext.of(replace(step.problem, theorems=(known,)))
    values = {"^Z": "Z", "^D": "D", "^g": f"fun({bounded} for t in Z)"}
    named = theorem("known", *(part for x in general(known).parameters for part in (x, step.read(values[x.name]))))
    after = apply("apply", context, step.goal, named)[-1][0]
    assert not after.normal.holds(call("converges", step.read("E(exp(f(t)) for t ~ D)")))


def test_a_generating_function_at_one_index_grants_none_at_another():
    """With f(i, t) = (i - 1)*t^4 and a normal law, f(1, t) is 0, and exp(f(2, t)) has no mean."""
    step = Step("E(f(2, z)) = 3 |- 1 < 2", "let D : law(real); let f : (int, real) -> real; let z ~ D")
    first = Theorem("first", (), step.read("?subgaussian(f(1, z), 1)"))
    context = WideContext.of(replace(step.problem, earlier=(first,)))
    after = apply("apply", context, step.goal, Term("earlier", (), 0))[-1][0]
    assert not after.normal.holds(call("converges", step.read("E(exp(f(2, t)) for t ~ D)")))


def point_mass(step):
    t = var("t", step.read("z").sort)
    return call("conditioned", step.read("D"), build.function(t, t), step.read("z"))


def test_a_conditional_law_has_no_density():
    """Where D has no atoms, no measure gives a density to D and to the point mass at almost every point."""
    plain, measured = (Step(f"|- E(f(t) for t ~ D) = {side}") for side in ("f(z)", "density(D, z)"))
    plain.context.require_known(point_mass(plain))
    measured.context.require_known(measured.read("integral(density(D, t) for t in Z)"))
    with pytest.raises(Rejected, match="density"):
        measured.context.require_known(point_mass(measured))
    for term in (plain.read("density(D, z)"), plain.read("integral(f(t) for t in Z)")):
        with pytest.raises(Rejected, match="density"):
            plain.context.require_known(term)


def test_a_step_with_densities_conditions_no_law_on_their_set():
    step = Step(
        "|- E(f(w) given g(w)) = density(D, z)",
        "let Z : set; let D : law(Z); let f, g : Z -> real; let z in Z; let w ~ D",
    )
    laws = [part.args[0] for part in subterms(step.goal) if part.op == "conditioned"]
    assert laws and step.read("D") not in laws


def test_equal_numbers_need_not_exist_together():
    step, y = Step("|- x = 0"), var("y")
    endless = step.read("sum(1/i for i in 1..inf)")
    for op in ("converges", "defined"):
        with pytest.raises(IllTyped):
            statement(
                step.context,
                lemma(
                    "leibniz",
                    Term("lambda", (y, step.read("fun(t for t in real)").domain, call(op, y))),
                    endless,
                    endless,
                ),
            )


@pytest.mark.parametrize(
    ("body", "defined"),
    [
        ("a[i]/i", True),
        ("a[i]/(i - 7)", True),
        ("a[i]*log(1 + x^2)", True),
        ("a[i] + log(-1)", False),
        ("a[i]*sqrt(7 - i)", False),
        ("a[i]/a[i]", False),
        ("a[i]*log(x)", False),
    ],
)
def test_the_terms_of_a_limit_must_be_defined_from_some_index_on(body, defined):
    context = Step(f"|- 0*limit({body} for i to inf) = 0").context
    assert closes(context, context.obligation) == defined


def test_a_limit_that_is_assumed_has_its_terms():
    context = Step("limit(a[i]/b[i] for i to inf) = 1 |- limit(a[j]/b[j] for j to inf) > 0").context
    assert closes(context, context.obligation)


SYMBOLS = """
let f, g, h : int -> real; let F : set(int -> real); let A : set(real); let p : real -> real; let D : law(real)
let X, Y, W : random(real); let M, G : int -> random(real); let Z ~ Normal(0, 1); let t, n : int
"""
EACH = "forall k in int : "


@pytest.mark.parametrize(
    ("assumed", "free"),
    [
        (EACH + "k > 0 => f(k)^3 = 1/k^3", ""),
        (EACH + "abs(f(k)) = k", ""),
        (EACH + "f(k) + g(k) = 2*k;" + EACH + "f(k) = g(k)", ""),
        (EACH + "f(k)^2 + (g(k) - k)^2 = 0", ""),
        (EACH + "f(k) = f(k) + g(k)^3 - k", ""),
        (EACH + "0*f(k) + g(k)^3 = k", ""),
        (EACH + "f(0) = g(k) - k", "f"),
        (EACH + "f(k) = k*g(0)", "g"),
        (EACH + "k <= 0 or f(k) = 1/k", ""),
        (EACH + "f(k) != k => k < 0", ""),
        (EACH + "exists j in k..k : f(j) = k", ""),
        (EACH + "sum(f(j) for j in 1..k) = k", ""),
        (EACH + "E(f(k)*X) = k", "X"),
        (EACH + "f(k + 1) = f(k) + 1", ""),
        (EACH + "f(k + 1) = g(k);" + EACH + "f(k)^3 = k + 0*h(k + 1)", ""),
        ("exists c in real : c > 0 and (" + EACH + "f(k) = c)", ""),
        ("forall u in F : " + EACH + "u(k) = k", ""),
        ("f in {u in int -> real : " + EACH + "u(k)^3 = k}", ""),
        ("forall x in real : x in A <=> x > 0", ""),
        ("W^3 = exp(Z^2)", ""),
        ("M[1] = exp(Z^2)", ""),
        ("W = exp(Z^2) or W = -exp(Z^2)", ""),
        ("forall n in int : forall k in 1..n : f(k) = 1", ""),
        ("forall k in int if f(k) != 1 : k != k", ""),
        ("X = 1", ""),
        ("X = 1; X = 2 - X", ""),
        ("W^3 = X^3; X = exp(Z^2)", ""),
        ("W^3 = X^3; X^3 = Y^3; Y^3 = Z", ""),
        (EACH + "M[k]^3 = G[k]^2", ""),
        # Definitions, and what fixes a few points or only a mean.
        (EACH + "f(k) = g(k)^2", "f g"),
        (EACH + "f(k) + g(k) = k", "f g"),
        (EACH + "f(k + 1) = g(k) and g(k + 1) = f(k) + h(k)", "f g h"),
        (EACH + "f(k) = 0 => g(k) > 0", "f g"),
        ("f = g", "f g"),
        ("f(0)^3 = 1; forall k in 1..n : f(k)^3 = k", "f"),
        ("forall u in F : u(0) = 1", "F"),
        ("forall s in real : p(s) = E(exp(s*y) for y ~ D)", "D p"),
        ("X^2 = 1", "X"),
        ("M[n] - M[0] = sum(G[k]*M[k] for k in 1..n)", "G M"),
        ("2*X + 3*Y = 1", "X Y"),
        ("M[0] = 0; forall k in 1..n : M[k] = M[k - 1] + G[k]", "G M"),
        ("M[t + 1] = M[t] - p(M[t])", "M p"),
        (EACH + "E(M[k]) = 0", "M"),
        ("Y = 0 or Y = 1; P(Y = 1 given X) = p(X)", "X Y p"),
    ],
)
def test_only_a_definition_leaves_the_symbols_of_an_endless_equation_unknown(assumed, free):
    unknowns = Step(f"{assumed} |- t = t", SYMBOLS).context.step.regularity.unknowns
    assert sorted(name.name.rstrip("~") for name in unknowns) == free.split()


@pytest.mark.parametrize(
    ("claim", "granted"),
    [("({0}) => {1}", False), ("not ({0}) or {1}", False), ("({0}) <=> {1}", False), ("({0}) or {1}", True)],
)
def test_an_equation_that_a_claim_supposes_counts_as_an_assumed_one(claim, granted):
    step = Step("|- " + claim.format(EACH + "f(k)^3 = 1", "sum(f(k) for k in 1..inf) > 0"), SYMBOLS)
    assert step.context.takes_for_granted == granted


def test_a_theorem_named_regularity_is_no_axiom():
    known = problem("let f : real -> real; claim E(f(t) for t ~ Normal(0, 1))^2 >= 0")
    known = Theorem("regularity", known.assumptions, known.claim, REGULAR)
    step = Step("|- norm(u) = 0")
    named = theorem(known.name, *general(known).parameters, step.read("fun(exp(t^2/3) for t in real)"))
    with pytest.raises(Rejected, match="heavy tails"):
        statement(WideContext.of(replace(step.problem, theorems=(known,))), named)


def test_a_step_that_cites_no_regularity_gets_no_parts_of_a_mean_through_a_theorem():
    """The theorem holds as f is taken to have a mean. The step is false: exp(t^2) has none under the normal law."""
    capped = "exists c in real : forall n in int : n >= 0 => E(min({}, n) for t ~ {}) <= c"
    claim = f"E(f(t) - f(t) for t ~ D) = 0 => ({capped.format('f(t)', 'D')})"
    known = problem(f"let D : law(real); let f : real -> real; assume forall t in real : f(t) >= 0; claim {claim}")
    known = Theorem("known", known.assumptions, known.claim, REGULAR)
    step = Step(f"phi(0) = 1 |- {capped.format('exp(t^2)', 'Normal(0, 1)')}")
    context = WideContext.of(replace(step.problem, theorems=(known,)))
    law, function = step.read("E(t for t ~ Normal(0, 1))").domain, step.read("fun(exp(t^2) + 0*phi(t) for t in real)")
    pairs = ((name, law if name.name == "^D" else function) for name in general(known).parameters)
    assert not context.takes_for_granted
    with pytest.raises(Rejected, match="heavy tails"):
        statement(context, theorem("known", *(part for pair in pairs for part in pair)))


def test_an_axiom_named_regularity_is_cited(tmp_path):
    bound = "let v : vector\n  claim sum(norm(v)^2/k^3 for k in 1..inf) <= 1.2020569032*norm(v)^2"
    path = tmp_path / "zeta.pac"
    path.write_text(f'axiom regularity\n  source "Apery"\n  {bound}\ntheorem again\n  {bound} by regularity\n')
    _, run = check_paths([str(path)], Search())
    (result,) = (result for units in run.units.values() for unit in units for result in unit.results)
    assert (result.verdict, result.cites) == ("proved", ("regularity'",))


SERIES, ABOVE = "sum(X[k] for k in 1..inf)", "sup(y for y in real if y > a)"


@pytest.mark.parametrize("is_earlier", [True, False])
@pytest.mark.parametrize(
    ("assumed", "claim", "link"),
    [
        ("0 < 1", f"{SERIES} >= 0 => 1 < 2", "1 < 2 => 2 < 3 or not (forall k in int : X[k]^3 = 1)"),
        ("forall k in int : X[k] = a", f"{SERIES} >= 0 => 1 < 2", None),
        ("0 < 1", f"{ABOVE} >= 0 => 1 < 2", None),
    ],
)
def test_what_a_proof_was_granted_is_a_premise_of_its_theorem(assumed, claim, link, is_earlier):
    """A link is proved without the others, and a step beside `E(a given a + t)` with the law of a forgotten.

    There each term holds an unknown. None need exist: 1 + 1 + ... has no sum, and the reals above a have no bound.
    """
    heading = f"let X : int -> random(real); let D : law(real); let a ~ D; let t ~ Normal(0, 1); assume {assumed}; "
    step, beside = (problem(f"{heading}claim {each}") for each in (claim, link or "P(a > 0 given a + t) >= 0"))
    assert WideContext.of(replace(step, earlier=(Theorem("beside", (), beside.claim),))).takes_for_granted
    known = Theorem("known", step.assumptions, step.claim, REGULAR, (step.claim, beside.claim) if link else ())
    if is_earlier:
        says = statement(WideContext.of(replace(step, earlier=(known,))), Term("earlier", (), 0))
        premises = says.args[0]
    else:
        premises = general(known).premises
    assert any(part.op == "converges" for part in subterms(premises))


def test_a_chain_does_not_give_a_sum_to_a_series_of_ones(tmp_path):
    names, total = "let f : int -> real", "sum(f(k) for k in 1..inf)"
    path = tmp_path / "ones.pac"
    path.write_text(
        f"theorem chain\n{names}\ncalc\n  {total} >= 0\n  => 1 < 2\n"
        "  => 2 < 3 or not (forall k in int : f(k)^3 = f(k)^3)\n"
        f"theorem ones\n{names}\nassume forall k in int : f(k) = 1\nclaim {total} + 1 > {total} by chain\n"
    )
    _, run = check_paths([str(path)], Search())
    results = [result for units in run.units.values() for unit in units for result in unit.results]
    assert [result.verdict == "proved" for result in results] == [True, True, False]


LAW_AND_FUNCTION = "let D : law(real); let f : (real, real) -> real"


@pytest.mark.parametrize(
    ("formula", "usable"), [("t^4", True), ("tanh(1/t)", True), ("exp(t^2)", False), ("exp(t^2) + 0*phi(t)", False)]
)
@pytest.mark.parametrize(
    "written",
    [
        "E(tanh({}) for t ~ D) = 1",
        "E(E(Phi({})*y for y ~ signs) for t ~ D) = 0",
        "limit(E({}/n for t ~ D) for n to inf) = 0",
    ],
)
def test_the_user_of_a_theorem_is_asked_for_the_parts_that_its_means_hide(written, formula, usable):
    """The proof may have taken f to have a mean, as Markov's inequality needs. exp(t^2) has none under a normal law."""
    known = problem(f"{LAW_AND_FUNCTION}; assume {written.format('f(0, t)')}; claim 1 < 2")
    known = Theorem("known", known.assumptions, known.claim, REGULAR)
    step = Step("|- E(phi(t) for t ~ Normal(0, 1)) = 0")
    context = WideContext.of(replace(step.problem, theorems=(known,)))
    values = {
        "^D": step.problem.claim.args[0].domain,
        "^f": step.read(f"fun(fun({formula} for t in real) for s in real)"),
    }
    named = theorem("known", *(part for x in general(known).parameters for part in (x, values[x.name])))
    if usable:
        statement(context, named)
    else:
        with pytest.raises(Rejected, match="heavy tails"):
            statement(context, named)


def test_a_probability_grants_no_mean_of_what_its_event_compares():
    step = Step("P(f(0, t) > 0 for t ~ D) = 1 |- 1 < 2", LAW_AND_FUNCTION)
    assert not step.context.normal.holds(call("converges", step.read("E(f(0, t) for t ~ D)")))


def test_an_earlier_step_gives_no_mean_to_what_a_mean_hides_once_that_has_a_formula():
    """P(1/U^2 >= t) is 1/sqrt(t) from t = 1 on, which is below no c/t."""
    heading = "let U ~ Uniform(0, 1); let f : real -> real; assume E(tanh(f(U))) > 0; "
    claim = "claim exists c in real : forall t in real : t > 0 => P(f(U) >= t) <= c/t"
    before, after = (
        problem(heading + more + claim) for more in ("", "assume forall u in real : u^2*f(u) = 1 or u = 0; ")
    )
    earlier = (Theorem("first", before.assumptions, before.claim, REGULAR),)
    statement(WideContext.of(replace(before, earlier=earlier)), Term("earlier", (), 0))
    with pytest.raises(Rejected, match="heavy tails"):
        statement(WideContext.of(replace(after, earlier=earlier)), Term("earlier", (), 0))


@pytest.mark.parametrize(
    ("formed", "granted"), [("f(2, 3*t - 1)", True), ("f(1, t^2)", False), ("f(t, t)", False), ("f(t, 1)", False)]
)
def test_the_mean_of_a_function_grants_none_at_arguments_that_grow_otherwise(formed, granted):
    """For f(a, t) = exp(a^2 + a*t) and a normal law, only the first has a mean."""
    step = Step("|- E(f(1, t) for t ~ D) = 17", LAW_AND_FUNCTION)
    assert step.context.normal.holds(call("converges", step.read(f"E({formed} for t ~ D)"))) == granted


@pytest.mark.parametrize("beside", ["1/i", "a[i]"])
@pytest.mark.parametrize(
    ("part", "exists"),
    [
        ("sum(1/k for k in 1..inf)", False),
        ("E(t for t ~ Normal(0, 1))", True),
        ("integral(exp(t) for t from 0 to i)", True),
        ("integral(exp(t) for t from i to inf)", False),
    ],
)
def test_a_formula_inside_a_limit_must_be_shown_to_exist(beside, part, exists):
    """That the limit converges does not show it: a theorem about limit(0*c + 1/i) says so for any term c."""
    step = Step(f"|- 0*limit(0*{part} + {beside} for i to inf) = 0")
    context = step.context.knowing(step.context.step.defined)
    assert closes(context, step.context.obligation) == exists


@pytest.mark.parametrize(
    ("formula", "usable"), [("exp(phi(t))", True), ("exp(t^2/4) + 0*phi(t)", False), ("exp(t^2/4)*phi(t)", False)]
)
def test_an_unknown_beside_a_wild_formula_gets_it_no_products_through_a_theorem(formula, usable):
    """exp(t^2/4) has a mean under the normal law, and its square has none. The step could be used again for phi = 1."""
    known = problem(f"{LAW_AND_FUNCTION}; assume E(f(0, t) for t ~ D) > 0; claim 1 < 2")
    known = Theorem("known", known.assumptions, known.claim, REGULAR)
    step = Step("|- E(phi(t) for t ~ Normal(0, 1)) = 0")
    context = WideContext.of(replace(step.problem, theorems=(known,)))
    function = step.read(f"fun(fun({formula} for t in real) for s in real)")
    values = {"^D": step.problem.claim.args[0].domain, "^f": function}
    named = theorem("known", *(part for x in general(known).parameters for part in (x, values[x.name])))
    if usable:
        statement(context, named)
    else:
        with pytest.raises(Rejected, match="heavy tails"):
            statement(context, named)


@pytest.mark.parametrize(
    ("formed", "granted"),
    [("1/{0}^2", True), ("1/({0} - 1)^2", False), ("1/log({0})", False), ("1/max({0} - j for j in 1..n)", False)],
)
def test_the_mean_of_a_reciprocal_grants_none_with_a_pole_elsewhere(formed, granted):
    """For exp(t) and a normal law, all but the first have a pole at t = 0."""
    step = Step("|- E(1/f(0, t) for t ~ D) = 17", f"{LAW_AND_FUNCTION}; let n : int")
    mean = step.read(f"E({formed.format('f(0, t)')} for t ~ D)")
    assert step.context.normal.holds(call("converges", mean)) == granted


@pytest.mark.parametrize("by_theorem", [True, False])
@pytest.mark.parametrize(
    ("body", "usable"),
    [
        ("0*sqrt(-x^2)", False),
        ("0*sqrt(x)", False),
        ("0*factorial(x)", False),
        ("0/(floor(x) + 1)", False),
        ("0*sum(x^2/i for i in 1..inf)", False),
        ("0*log(1 + x)", True),
        ("0*abs(x)", True),
    ],
)
def test_an_equal_function_gives_no_derivative_to_what_is_not_defined_near_the_point(body, usable, by_theorem):
    """Each is defined at 0, and inside a proof equals the zero function."""
    known = problem("let f : real -> real; assume forall x in real : f(x) = 0; claim derivative(f(x), x, 0) = 0")
    known = Theorem("known", known.assumptions, known.claim)
    step = Step(f"|- derivative({body}, x, 0) = 0")
    context = WideContext.of(replace(step.problem, theorems=(known,)))
    zero, function = (step.read(f"fun({each} for x in real)") for each in ("0*x", body))
    smooth = build.function(step.read("phi"), call("converges", step.read("derivative(phi(x), x, 0)")))
    named = (
        theorem("known", *general(known).parameters, function)
        if by_theorem
        else lemma("leibniz", smooth, zero, function)
    )
    if usable:
        assert statement(context, named).op == "=>"
    else:
        with pytest.raises(Rejected, match="defined near"):
            statement(context, named)


@pytest.mark.parametrize(("formula", "usable"), [("p*t^2", True), ("exp(p*t)", True), ("t^p", False)])
@pytest.mark.parametrize("written", ["{}", "tanh({})"])
def test_a_theorem_is_not_used_for_a_function_whose_tails_depend_on_a_fixed_argument(written, formula, usable):
    """The mean of f(1, t) granted that of f(-2, t), and t^-2 has none under a normal law."""
    known = problem(f"{LAW_AND_FUNCTION}; assume E({written.format('f(1, t)')} for t ~ D) = 0; claim 1 < 2")
    assert is_usable(known, f=f"fun(fun({formula} for t in real) for p in real)") == usable


@pytest.mark.parametrize(("formula", "usable"), [("p(0)*t", True), ("p(t)", False)])
def test_nor_for_one_that_applies_its_fixed_argument(formula, usable):
    """The mean of F(g, t) granted that of F(h, t), where h may be exp(t^2)."""
    names = "let D : law(real); let F : (real -> real, real) -> real; let g : real -> real"
    known = problem(f"{names}; assume E(F(g, t) for t ~ D) = 0; claim 1 < 2")
    function = f"fun(fun({formula} for t in real) for p in real -> real)"
    assert is_usable(known, F=function, g="fun(t for t in real)") == usable


@pytest.mark.parametrize(("formula", "usable"), [("Normal(1, 2)", True), ("p", False)])
def test_nor_for_a_family_of_laws_that_gives_back_its_argument(formula, usable):
    """The mean under K(D) granted that under K(L), where L may have heavy tails."""
    known = problem("let D : law(real); let K : law(real) -> law(real); assume E(t for t ~ K(D)) = 0; claim 1 < 2")
    assert is_usable(known, K=f"fun({formula} for p in law(real))") == usable


@pytest.mark.parametrize(("formula", "usable"), [("p*t", True), ("t^p", False)])
def test_a_step_whose_law_is_still_unknown_borrows_for_such_a_function(formula, usable):
    """Else that step could be used in turn for the normal law, and would be asked only about the mean of t."""
    known = problem(f"{LAW_AND_FUNCTION}; assume E(f(1, t) for t ~ D) = 0; claim 1 < 2")
    assert is_usable(known, "N", f=f"fun(fun({formula} for t in real) for p in real)") == usable


@pytest.mark.parametrize(("power", "usable"), [("abs(t)^2*p", True), ("2^p*t", True), ("abs(t)^p", False)])
def test_a_power_with_a_named_exponent_is_no_polynomial_for_the_user_of_a_theorem(power, usable):
    """The mean of abs(t)^p granted that of abs(t)^-p, which for p = 2 the normal law lacks."""
    known = problem(f"let D : law(real); let p : real; assume E({power} for t ~ D) = 1; claim 1 < 2")
    assert is_usable(known, p="2") == usable


def is_usable(known, law="Normal(0, 1)", **functions):
    """For these functions, with this law for D, and without a loan."""
    known = Theorem("known", known.assumptions, known.claim, REGULAR)
    step = Step(f"|- E(t for t ~ {law}) = 0")
    context = WideContext.of(replace(step.problem, theorems=(known,)))
    values = {"^D": step.problem.claim.args[0].domain} | {f"^{name}": step.read(f) for name, f in functions.items()}
    try:
        statement(context, theorem("known", *(part for x in general(known).parameters for part in (x, values[x.name]))))
    except Rejected as error:
        assert "heavy tails" in str(error)
        return False
    return not context.ledger.borrows


@pytest.mark.parametrize(
    ("claim", "usable"),
    [
        ("E(f(t) for t ~ D) = 1", True),
        ("E(E(f(t) for t ~ K(s)) for s ~ D) = density(D, z)", True),
        ("E(E(f(t) for t ~ K(s)) for s ~ D) = 1", False),
        ("forall L in law(Z) : E(f(t) for t ~ L) = 1", False),
    ],
)
def test_a_family_of_laws_has_densities_only_in_a_step_that_writes_one(claim, usable):
    """The point masses on the line have densities against no one measure, and the step could be used for them."""
    step = Step(f"|- {claim}", "let Z : set; let D : law(Z); let K : Z -> law(Z); let f : Z -> real; let z in Z")
    signed = step.read("?density(D, z) >= 0")
    context = WideContext.of(replace(step.problem, earlier=(Theorem("first", (), signed),)))
    for rule, datum in (("view", step.read("'densities'")), ("have", signed)):
        if usable:
            assert apply(rule, context, step.goal, datum)
        else:
            with pytest.raises(Rejected, match="densit"):
                apply(rule, context, step.goal, datum)
