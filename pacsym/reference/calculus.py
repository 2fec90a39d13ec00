"""How the binders, operators and types of the wider language are written, for the glossary."""

# By the binder's name in `terms/binders.py`.
BINDER_USAGE = {
    "sum": "sum(T for i in a..b if C)",
    "prod": "prod(T for i in a..b if C)",
    "max_over": "max(T for i in A)",
    "min_over": "min(T for i in A)",
    "sup": "sup(T for x in A if C)",
    "inf_over": "inf(T for x in A if C)",
    "exists": "exists x in A : C",
    "forall": "forall x in A : C",
    "filter": "{x in A : C}",
    "argmin": "argmin(T for w in W)",
    "argmax": "argmax(T for w in W)",
    "mean_over": "E(T for z ~ D)",
    "chance_over": "P(C for z ~ D)",
    "variance_over": "Var(T for z ~ D)",
    "series": "sum(T for k in a..inf)",
    "integral": "integral(T for t from a to b), integral(T for z in Z)",
    "limit": "limit(T for n to inf)",
    "derivative": "derivative(T, x), derivative(T, x, a)",
    "lambda": "fun(T for x in A)",
    "joint": "prod(D[i] for i in 1..n)",
}

# What the summaries in `terms/operators.py` call the arguments, where that is not u and v.
PARAMETERS = {
    **dict.fromkeys(("norm", "norm_one", "norm_inf", "dim"), ("v",)),
    **dict.fromkeys(("grad", "subgradient"), ("f", "w")),
    **dict.fromkeys(("set_union", "set_intersection", "set_complement", "subset", "count"), ("A", "B")),
    **dict.fromkeys(("closed", "convex_set"), ("W",)),
    **dict.fromkeys(("convex_on", "concave"), ("f",)),
    **dict.fromkeys(("E_given", "Var_given"), ("Y", "Z, ...")),
    "P_given": ("C", "Z, ..."),
    "project": ("v", "W"),
    "strongly_convex": ("f", "mu"),
    "lipschitz": ("f", "L"),
    "smooth": ("f", "beta"),
    "Bernoulli": ("p",),
    "density": ("D", "z"),
    "independent": ("Y, Z, ...",),
    "subgaussian": ("X", "sigma"),
}

# The name, how it is declared, and what it is.
TYPES = (
    ("set", "let A : set", "A non-empty set of things about which nothing is known. Its name is then a type."),
    ("set", "let W : set(A)", "A non-empty set of values of a type. `let w in W` declares a member."),
    ("finite_set", "let A : finite_set", "A non-empty finite set of things. Its name is then a type."),
    ("finite_set", "let W : finite_set(A)", "A non-empty finite set of values of a type."),
    ("vector", "let v : vector", "A real vector. All those declared so share one unknown dimension, of 1 or more."),
    ("vector", "let v : vector(d)", "A real vector with the coordinates v[1] to v[d]."),
    ("->", "let f : A -> B", "Any function between types. A sequence is int -> real; f[t] and f(t) are the same."),
    ("law", "let D : law(A)", "Any probability distribution on a type."),
    ("random", "let X : random(A)", "A random value, not bounded, with any joint law with everything else."),
    ("~", "let z ~ D", "A draw, independent of every other. `let S ~ D^n` gives the draws S[1] to S[n]."),
)

REGULARITY_MEANS = (
    "No theorem, but a proviso: each expectation, supremum, minimiser, series, integral or derivative that the step "
    "writes, and that holds an unknown function, law, set or random value, is taken to exist, and to be finite and "
    "measurable. So are the means, sums and integrals of its parts and of their products. That licenses linearity and "
    "exchanges of order, and never gives a bound or a sign. A term with a formula must be shown to exist."
)
