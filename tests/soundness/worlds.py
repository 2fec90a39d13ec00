"""Finite models for the second evaluator: every outcome is listed, and nothing is derived."""

import math
from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, product

from tests.soundness.oracle import Oracle, Unsure, need, whole

MOST_OUTCOMES = 600
# What a learner minimises, from the empirical and the true risk. The keys are those of a printed counter-model.
SCORES = {
    "the least emp": lambda emp, risk: emp,
    "the largest emp": lambda emp, risk: -emp,
    "the largest risk - emp": lambda emp, risk: emp - risk,
    "the largest emp - risk": lambda emp, risk: risk - emp,
    "the largest abs(emp - risk)": lambda emp, risk: -abs(emp - risk),
    "the largest risk": lambda emp, risk: -risk,
}


@dataclass
class World:
    """`meanings` gives each name a column, a law, a list of classifiers, a classifier, a score or coefficients."""

    examples: list = field(default_factory=list)  # (input, label, probability)
    classifiers: list = field(default_factory=list)  # labels by input; a classifier is its place here
    weights: list = field(default_factory=list)  # of the rows of the events and random variables
    meanings: dict = field(default_factory=dict)


def sort_of(variable):
    return variable.sort.value


def names_in(*terms):
    """With those that the sorts mention."""
    found = {name for term in terms for name in term.free}
    return sorted(found | {inner for name in found for inner in names_in(name.sort)}, key=lambda name: name.name)


def random_world(names, pick):
    def law(count):
        shares = [pick.choice((1, 1, 1, 2, 3, 9)) for _ in range(count)]
        return [Fraction(share, sum(shares)) for share in shares]

    inputs, rows = pick.randint(1, 3), pick.randint(1, 4)
    pairs = pick.sample(list(product(range(inputs), (-1, 1))), pick.randint(1, min(3, 2 * inputs)))
    labelings = pick.sample(list(product((-1, 1), repeat=inputs)), pick.randint(1, min(4, 2**inputs)))
    places = list(range(len(labelings)))
    values = [Fraction(x) for x in pick.choice(((0, 1), (0, 1), (-1, 1), (0, 1, 0.5), (1, 2, 3), (-2, 0, 1, 5)))]
    draw = {
        "event": lambda: pick.choices((False, True), k=rows),
        "random": lambda: pick.choices(values, k=rows),
        "region": lambda: pick.choices((False, True), k=inputs),
        "feature": lambda: pick.choices(values, k=inputs),
        "iid": lambda: list(zip(pick.sample(values, 2), law(2), strict=True)),
        "finite_class": lambda: sorted(pick.sample(places, pick.choice((len(places), pick.randint(1, len(places)))))),
        "hypothesis": lambda: pick.choice(places),
        "learner": lambda: pick.choice(["the least emp", *SCORES]),
        "function": lambda: [Fraction(pick.randint(-2, 2)) for _ in range(pick.randint(1, 3))],
    }
    draw |= {"class": draw["finite_class"], "member": draw["hypothesis"]}
    meanings = {name.name: draw[sort_of(name)]() for name in names if sort_of(name) in draw}
    return World([(*pair, p) for pair, p in zip(pairs, law(len(pairs)), strict=True)], labelings, law(rows), meanings)


def printed_world(data):
    """From the JSON of a counter-model, with each copy of a classifier listed."""

    def column(values):
        return [x if isinstance(x, bool) else Fraction(x) for x in values]

    world, copies = World(weights=column(data.get("weights", []))), []
    world.examples = [(x["input"], x["label"], Fraction(x["probability"])) for x in data.get("examples", [])]
    for h in data.get("classifiers", []):
        if h["copies"] > 2000:
            raise Unsure
        copies.append(range(len(world.classifiers), len(world.classifiers) + h["copies"]))
        world.classifiers += [tuple(h["labels"])] * h["copies"]
    for name, members in data.get("classes", {}).items():
        world.meanings[name] = [copy for place in members for copy in copies[place]]
    world.meanings |= {name: copies[place][0] for name, place in data.get("hypotheses", {}).items()}
    world.meanings |= data.get("learners", {})
    for part in ("on_inputs", "on_outcomes", "functions"):
        world.meanings |= {name: column(values) for name, values in data.get(part, {}).items()}
    world.meanings |= {name: list(map(column, law)) for name, law in data.get("sequences", {}).items()}
    return world


class WorldOracle(Oracle):
    """A condition is true if it holds at every outcome."""

    def __init__(self, world, *digits):
        super().__init__(*digits)
        self.world, self.means = world, {}

    def at(self, term, point):
        self.means = {}
        self.extreme = False
        results = [Oracle.at(self, term, inner) for _, inner in self.outcomes(point, term)]
        return all(results) if isinstance(results[0], bool) else results[0]

    def outcomes(self, point, *terms):
        names = sorted({name for term in terms for name in self.random_names(term)}, key=lambda name: name.name)
        laws = [self.law(name, point) for name in names if sort_of(name) in ("sample", "iid")]
        if any(sort_of(name) in ("event", "random") for name in names):
            laws.append([(weight, {"row": row}) for row, weight in enumerate(self.world.weights)])
        self.moderate(math.prod(map(len, laws)), MOST_OUTCOMES)
        for parts in product(*laws):
            drawn = {key: value for _, part in parts for key, value in part.items()}
            yield math.prod((weight for weight, _ in parts), start=Fraction(1)), point | drawn

    def random_names(self, term):
        if term.op in ("P", "E", "Var"):
            return []
        if term.op in ("pac_learns", "agnostically_learns"):  # the learner and eps stand inside a probability
            return [name for arg in term.args[1::2] for name in self.random_names(arg)]
        if term.op == "var":
            return [term, *self.random_names(term.sort)]
        return [name for arg in term.args for name in self.random_names(arg)]

    def law(self, name, point):
        count = whole(Oracle.at(self, name.sort.args[0], point))
        need(count >= 1)
        if sort_of(name) == "iid":
            self.moderate(count, 9)
            runs = product(self.world.meanings[name.name], repeat=count)
            return [(math.prod(p for _, p in run), {name: [x for x, _ in run]}) for run in runs]
        self.moderate(count * math.comb(count + len(self.world.examples) - 1, count), MOST_OUTCOMES)
        law = []
        for run in combinations_with_replacement(self.world.examples, count):
            orders = math.factorial(count) // math.prod(map(math.factorial, Counter(run).values()))
            law.append((orders * math.prod(p for *_, p in run), {name: run}))
        return law

    def value(self, term, point):
        if term.op != "var" or term in point:
            return super().value(term, point)
        meaning, of = self.world.meanings[term.name], sort_of(term)
        if of in ("event", "random", "region", "feature"):
            return meaning[point["row" if of in ("event", "random") else "input"]]
        if of == "learner":
            return self.op_erm(*(self.value(arg, point) for arg in term.sort.args), SCORES[meaning])
        need(of != "member" or meaning in self.value(term.sort.args[0], point))
        return meaning

    def on_E(self, point, term):
        key = (term, *(point.get(name) for name in names_in(term) if sort_of(name) not in ("sample", "iid")))
        if key not in self.means:
            parts = [(p, self.value(term, inner)) for p, inner in self.outcomes(point, term)]
            self.means[key] = self.total(self.op_times(p, Fraction(x) if type(x) is bool else x) for p, x in parts)
        return self.means[key]

    def on_P(self, point, event, given=None):
        if given is None:
            return self.on_E(point, event)
        return self.op_over(self.on_E(point, type(event)("and", (given, event))), self.on_E(point, given))

    def on_Var(self, point, term):
        mean = self.on_E(point, term)
        return self.op_minus(self.on_E(point, term * term), self.op_times(mean, mean))

    def on_mass(self, point, region):
        return self.total(p for x, _, p in self.world.examples if self.value(region, point | {"input": x}))

    def on_misses(self, point, sample, region):
        inside = {x: self.value(region, point | {"input": x}) for x, _, _ in self.world.examples}
        return not any(inside[x] for x, _, _ in point[sample])

    def on_filter(self, point, variable, members, condition):
        return [h for h in self.value(members, point) if self.value(condition, point | {variable: h})]

    def learns(self, point, learner, best, eps, delta):
        def excess(at):
            return self.op_minus(self.op_risk(self.value(learner, at)), self.op_plus(best, self.value(eps, at)))

        fails = self.total(p for p, at in self.outcomes(point, learner, eps) if excess(at) > 0)
        return self.op_minus(fails, self.value(delta, point)) <= 0

    def on_pac_learns(self, point, learner, members, *limits):
        return self.learns(point, learner, Fraction(0), *limits) or not self.op_realizable(self.value(members, point))

    def on_agnostically_learns(self, point, learner, members, *limits):
        need(risks := list(map(self.op_risk, self.value(members, point))))
        return self.learns(point, learner, min(risks), *limits)

    def op_risk(self, h):
        return self.total(p for x, y, p in self.world.examples if self.world.classifiers[h][x] != y)

    def op_emp(self, h, sample):
        return Fraction(sum(self.world.classifiers[h][x] != y for x, y, _ in sample), len(sample))

    def op_erm(self, members, sample, score=SCORES["the least emp"]):
        need(members)
        return min(members, key=lambda h: score(self.op_emp(h, sample), self.op_risk(h)))

    def op_realizable(self, members):
        return 0 in map(self.op_risk, members)

    def op_rademacher(self, members, sample):
        need(members)
        rows = [[self.world.classifiers[h][x] for x, _, _ in sample] for h in members]
        signs = list(product((-1, 1), repeat=self.moderate(len(sample), 7)))
        best = [max(sum(s * y for s, y in zip(sigma, row, strict=True)) for row in rows) for sigma in signs]
        return Fraction(sum(best), len(signs) * len(sample))

    def op_growth(self, members, m):
        need(whole(m) >= 0)
        inputs = range(len(self.world.classifiers[0]))
        if len(set(self.world.classifiers)) < len(self.world.classifiers):
            raise Unsure  # copies differ at inputs that are not listed
        subsets = combinations(inputs, min(int(m), len(inputs)))
        return Fraction(max(len({tuple(self.world.classifiers[h][x] for x in xs) for h in members}) for xs in subsets))

    def op_vc(self, members):
        need(members)
        return Fraction(max(d for d in range(len(members)) if self.op_growth(members, Fraction(d)) == 2**d))

    def op_index(self, run, i):
        need(1 <= whole(i) <= len(run))
        return run[int(i) - 1]

    def op_mean(self, run):
        return sum(run) / len(run)

    def op_size(self, members):
        return Fraction(len(members))

    op_draws = op_size

    def op_indicator(self, holds):
        return Fraction(holds)

    def op_contains(self, members, h):
        return h in members

    def op_apply(self, coefficients, x):
        return self.total(self.op_times(c, self.op_power(x, Fraction(k))) for k, c in enumerate(coefficients))

    def op_convex(self, coefficients):
        return not any(coefficients[3:]) and sum(coefficients[2:3]) >= 0 if len(coefficients) < 5 else self.unsure()

    def unsure(self):
        raise Unsure
