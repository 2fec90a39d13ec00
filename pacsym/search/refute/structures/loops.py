"""Binders and expectations in floats."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from math import inf, prod
from typing import Any

from pacsym.search.refute.structures.compiler import Code, Compiler, Rule, Scope, keeping
from pacsym.search.refute.structures.numeric import OUTSIDE, holds, in_floats
from pacsym.search.refute.structures.operations import plain, rewritten
from pacsym.search.refute.structures.plan import only_looked_up, root
from pacsym.search.refute.structures.world import (
    FAR,
    PROBES,
    Draws,
    Hopeless,
    Members,
    Unlisted,
    Unsupported,
    World,
    is_probe,
    key_of,
)
from pacsym.terms import build, types
from pacsym.terms.binders import BINDER_TABLE
from pacsym.terms.term import BINDERS, INT, ORDERS, REAL, Term, call, subterms
from pacsym.terms.typing import domain_kind, type_of
from pacsym.values.structures.meanings import OUTCOME, as_ball, as_image, given_event, sources, unfolded
from pacsym.values.structures.objects import coordinates


@dataclass(frozen=True)
class Loop:
    """`run` sets the slots of the inner scope, in turn, and yields the member or the weight each time."""

    run: Callable[[World], Iterator[Any]]
    scope: Scope


def over_members(compiler: Compiler, variable: Term, domain: Term, scope: Scope, body: Term) -> Loop:
    """Over a domain that cannot be listed it runs over a few values, and the entries of the tables that see them."""
    slot, cost = compiler.slot(), body.size + 3
    inner = {**scope, variable: slot}
    if not compiler.plan.is_listed(domain):
        probes = over_probes(compiler, variable, scope, domain, body)
        inside = (
            compiler.code(call("contains", domain, variable), probes.scope) if variable not in domain.free else None
        )
        if inside is None:
            raise Unsupported(f"{variable.name} is bound twice")
        return Loop(lambda world: (x for x in probes.run(world) if inside(world)), probes.scope)
    members, is_law = compiler.code(domain, scope), domain_kind(domain) == "law"

    def run(world: World) -> Iterator[Any]:
        found = [x for x, _ in members(world)] if is_law else members(world)
        if type(found) is not Members and not is_law:
            raise Hopeless
        world.spend(cost * len(found))
        for world[slot] in found:
            yield world[slot]

    return Loop(run, inner)


def over_probes(compiler: Compiler, variable: Term, scope: Scope, *terms: Term) -> Loop:
    slot, of, cost = compiler.slot(), variable.sort, sum(term.size for term in terms) + 5
    inner = {part.args[0] for part in subterms(*terms) if part.op in BINDERS} | {variable}
    heads = {root(part) for part in subterms(*terms) if part.op == "apply" and variable in part.free}
    plan = compiler.plan
    plain_use = only_looked_up(variable, *terms) and heads.isdisjoint({*plan.shaped, *plan.pliable})
    boxes = [
        compiler.code(term, scope) for term in subterms(*terms) if root(term) in plan.boxed and _is_box(term, inner)
    ]
    plain_use = plain_use and not boxes
    inner |= {name for term in terms for name in term.free if not {*compiler.sources(name)} <= scope.keys()}
    marks = [] if plain_use else [compiler.code(mark, scope) for mark in _marks(of, inner, terms)]
    sizes = [] if plain_use or of is REAL else [compiler.code(mark, scope) for mark in _marks(REAL, inner, terms)]
    compiler.rough |= not plain_use
    around = len(compiler.probing.intersection(scope.values()))
    depth = around + len(
        {part.args[0] for part in subterms(*terms) if part.op in BINDERS and not plan.is_listed(part.domain)}
    )
    compiler.probing.add(slot)
    compiler.probe_cost += 3 * cost * (4 if plain_use else 20 if not depth else 8) ** min(around + 1, 3)
    probes = PROBES[: 1 if plain_use else len(PROBES) if not depth else 2]
    marks = marks[: 3 if not depth else 1]

    def values(world: World) -> list[Any]:
        if of is INT and plain_use and not plan.endless:
            return [FAR, 1]
        if of is INT:
            return [*range(-2, world.horizon + 3), *([] if plain_use else [-50, 50, 5000])]
        corners = [end if of is not REAL else end[0] for box in boxes for end in box(world).ends()]
        near = [mark(world) for mark in marks]
        if of is REAL:
            moved = [x + step for x in near for step in (0, 2**-10, -(2**-10))]
            simple = [] if plain_use or depth else [-1.0, 2.0, 0.5, -2.0, *(-x for x in near)]
            return [*probes, 0.0, 1.0, *corners, *moved, *simple]
        if not types.is_vector(of):
            if plain_use:
                return [Unlisted()]
            if (key := ("any", slot)) not in world:
                world[key] = world.part(of, variable)
            return [world[key].get(), *near]
        return _vectors(world, of, probes, [*corners, *near], [size(world) for size in sizes], plain_use)

    def run(world: World) -> Iterator[Any]:
        queue, start = values(world), len(world.met)
        seen = set(map(key_of, queue))
        for x in queue:
            world.spend(cost)
            world[slot] = x
            yield x
            if x is queue[0]:
                entries = {key_of(y): y for probe, listed in world.met[start:] if probe is x for y in listed}
                fitting = [y for key, y in entries.items() if key not in seen and _alike(x, y)]
                queue += fitting[-12:]

    return Loop(run, {**scope, variable: slot})


def _is_box(term: Term, bound: set[Term]) -> bool:
    return root(term).op == "var" and term.free.isdisjoint(bound) and types.is_set(type_of(term))


def _alike(probe: Any, entry: Any) -> bool:
    return type(probe) is not tuple or len(probe) == len(entry)


def _marks(of: Term, bound: set[Term], terms: tuple[Term, ...]) -> list[Term]:
    """The values near which something may happen: arguments of functions, and what the variable is compared with."""
    parents = (part for part in subterms(*terms) if part.op in (*ORDERS, "=", "!=", "same", "apply", "minus", "dot"))
    found = (arg for parent in parents for arg in parent.args if arg.free.isdisjoint(bound))
    return [arg for arg in dict.fromkeys(found) if types.fits(type_of(arg), of)][:3]


def _vectors(
    world: World, of: Term, probes: tuple[float, ...], near: list[Any], sizes: list[float], plain_use: bool
) -> list[Any]:
    count = world.dimension(of).get()
    found = [(probe, *(probe * (-0.7) ** at for at in range(1, count))) for probe in probes]
    axes = [tuple(float(at == axis) for at in range(count)) for axis in range(count)]
    found += [(0.0,) * count, axes[0], *near]
    if plain_use:
        return found
    steps = (2**-10, -(2**-10))
    found += [
        tuple(x + step * e for x, e in zip(v, axis, strict=True)) for v in near for axis in axes for step in steps
    ]
    for v in (*near, axes[0]):
        if length := sum(x * x for x in v) ** 0.5:
            found += [tuple(sign * size * x / length for x in v) for size in sizes for sign in (1, -1)]
    return found


def _law_of(compiler: Compiler, source: Term) -> Code:
    if source is OUTCOME:
        return lambda world: _together([list(enumerate(factor.get())) for factor in world[OUTCOME]], world, tuple)
    if source.sort.value == "iid":
        count = compiler.code(source.sort.args[0], {})
        return lambda world: _repeated(world, world[source].get(), count(world))
    return compiler.code(source.sort.args[0], {})


def _together(laws: list[Any], world: World, make: Callable[[Any], Any]) -> tuple[tuple[Any, float], ...]:
    world.spend(prod(map(len, laws)) * (6 + 3 * len(laws)))
    return tuple([(make([x for x, _ in points]), prod([p for _, p in points])) for points in product(*laws)])


def _repeated(world: World, law: Any, count: float) -> Any:
    if count < 1 or count != int(count):
        raise ValueError("no such number of draws")
    if count > 40:
        raise Hopeless
    return _together([law] * int(count), world, lambda values: Draws((1, *values)))


def over_outcomes(compiler: Compiler, scope: Scope, *terms: Term) -> Loop:
    names, cost = compiler.sources(*terms), sum(term.size for term in terms) + 5
    slots = [compiler.slot() for _ in names]
    laws = [compiler.laws.setdefault(source, keeping(_law_of(compiler, source), ())) for source in names]

    def run(world: World) -> Iterator[float]:
        try:
            found = [law(world) for law in laws]
        except ValueError:
            raise Hopeless from None
        world.spend(cost * prod(map(len, found)))
        for points in product(*found):
            weight = 1.0
            for slot, (world[slot], chance) in zip(slots, points, strict=True):  # noqa: B007
                weight = weight * chance
            yield weight

    return Loop(run, {**scope, **dict(zip(names, slots, strict=True))})


def _looped(compiler: Compiler, term: Term, scope: Scope) -> tuple[Callable[[World], Iterator[Any]], Code]:
    loop = over_members(compiler, term.variable, term.domain, scope, term.body)
    return loop.run, compiler.code(term.body, loop.scope)


def _total(of: Term, world: World, items: list[tuple[Any, Any]]) -> Any:
    if not types.is_vector(of):
        return sum([weight * value for weight, value in items])
    count = world.dimension(of).get()
    return tuple(sum([weight * value[at] for weight, value in items], 0.0) for at in range(count))


def _sum(compiler: Compiler, term: Term, scope: Scope) -> Code:
    if term.domain.op == "between":
        return _integral(compiler, term, scope)
    (run, body), of = _looped(compiler, term, scope), type_of(term)
    if types.is_vector(of):
        return lambda world: _total(of, world, [(1, body(world)) for _ in run(world)])
    gather = {"prod": prod, "forall": all, "exists": any}.get(term.op, sum)
    return lambda world: gather([body(world) for _ in run(world)])  # type: ignore[operator]


def _filter(compiler: Compiler, term: Term, scope: Scope) -> Code:
    run, body = _looped(compiler, term, scope)
    if compiler.plan.is_listed(term):
        return lambda world: Members([x for x in run(world) if body(world)])

    def few(world: World) -> Members:
        found = [x for x in run(world) if body(world)]
        if any(map(is_probe, found)):
            raise Hopeless
        return Members(found)

    return few


def _extremum(compiler: Compiler, term: Term, scope: Scope) -> Code:
    variable, domain, body = term.args
    least = term.op in ("min_over", "inf_over", "argmin")
    if body is variable and (image := as_image(domain)) is not None and BINDER_TABLE[term.op].extreme:
        return _over_an_image(compiler, *image, scope, min if least else max)
    (run, value), listed = _looped(compiler, term, scope), compiler.plan.is_listed(domain)
    smooth = not listed and variable.sort.value in ("real", "vector") and not only_looked_up(variable, body)
    at = _at(compiler, term, scope) if smooth else None
    inside = compiler.code(build.function(variable, call("contains", domain, variable)), scope) if smooth else None
    radius = None if term.op.startswith("arg") or (size := as_ball(domain)) is None else compiler.code(size, scope)
    chooses, ordered = term.op.startswith("arg"), variable.sort.value in ("real", "int", "vector", "element")

    def extremum(world: World) -> Any:
        if radius and at and (reach := _over_a_ball(world, at, variable.sort, radius(world), least)) is not None:
            return reach
        pairs = [(value(world), x) for x in run(world)]
        if pairs and at and inside and (top := _vertex(world, at, pairs[0][1])) is not None and inside(world)(top):
            pairs.append((at(world, top), top))
        if not pairs:
            raise Hopeless if BINDER_TABLE[term.op].improper else ValueError
        best = (min if least else max)([pair[0] for pair in pairs])
        if listed and not chooses:
            return best
        tied = [x for level, x in pairs if holds("=", level, best)]
        chosen = min(tied) if ordered and listed else min(tied, key=_oddness)
        if not listed and len(tied) == 1 and _oddness(chosen) > 30:
            raise Hopeless  # it may be larger still further out
        if not listed or (not ordered and tied[1:]):
            world.witnesses[term, key_of(chosen)] = variable, chosen
        return chosen if chooses else best

    return extremum


def _over_a_ball(world: World, at: Callable[[World, Any], float], of: Term, radius: float, least: bool) -> float | None:
    """The extremum of a body that looks affine."""
    count = world.dimension(of).get()
    centre = at(world, (0.0,) * count)
    slopes = [at(world, tuple(float(i == axis) for i in range(count))) - centre for axis in range(count)]
    if radius < 0 or not holds("=", at(world, (-3.0,) * count), centre - 3 * sum(slopes)):
        return None
    reach = radius * in_floats("sqrt")(world.scalars, sum(slope * slope for slope in slopes))
    return centre - reach if least else centre + reach


def _vertex(world: World, at: Callable[[World, Any], float], like: Any) -> Any:
    """Where the body would be flat, if it were a parabola along each axis."""
    count, found = len(coordinates(like)), []
    try:
        for axis in range(count):
            points = [tuple(x if i == axis else 1.0 for i in range(count)) for x in (1.0, 2.0, 3.0)]
            a, b, c = (at(world, x if type(like) is tuple else x[0]) for x in points)
            if holds("=", a + c, 2 * b):
                return None
            found.append(2 - (c - a) / (2 * (a + c - 2 * b)))
    except OUTSIDE:
        return None
    return tuple(found) if type(like) is tuple else found[0]


def _oddness(value: Any) -> float:
    if type(value) is tuple:
        return max(map(_oddness, value))
    return min(abs(value), 20 if value == FAR else inf) + 10 * is_probe(value) if isinstance(value, int | float) else 0


def _over_an_image(
    compiler: Compiler, clauses: list[tuple[Term, Term]], body: Term, scope: Scope, best: Callable[..., float]
) -> Code:
    runs = []
    for variable, domain in clauses:
        loop = over_members(compiler, variable, domain, scope, body)
        runs.append(loop.run)
        scope = loop.scope
    value = compiler.code(body, scope)

    def reached(world: World, depth: int) -> Iterator[float]:
        for _ in runs[depth](world):
            yield from reached(world, depth + 1) if runs[depth + 1 :] else (value(world),)

    def extremum(world: World) -> float:
        if not (values := list(reached(world, 0))):
            raise Hopeless
        return best(values)

    return extremum


def _at(compiler: Compiler, term: Term, scope: Scope) -> Callable[[World, float], float]:
    """The body of a binder of analysis, as a function."""
    slot = compiler.slot()
    body = compiler.code(term.body, {**scope, term.args[0]: slot})
    compiler.rough = True

    def at(world: World, x: float) -> float:
        world.spend(term.body.size + 3)
        world[slot] = x
        return body(world)

    return at


def _series(compiler: Compiler, term: Term, scope: Scope) -> Code:
    at, start = _at(compiler, term, scope), compiler.code(term.domain.args[0], scope)

    def series(world: World) -> float:
        total, first = 0.0, round(start(world))
        for index in range(first, first + 60):
            total = total + (last := at(world, index))
            if index > world.horizon + 2 and abs(last) < 1e-13:
                return total
        raise Hopeless

    return series


def _limit(compiler: Compiler, term: Term, scope: Scope) -> Code:
    at = _at(compiler, term, scope)

    def limit(world: World) -> float:
        near, far = at(world, 2**30), at(world, 2**41 + 1)
        if abs(near - far) > 1e-4:
            raise Hopeless
        return far if near == far else round(far, 6)

    return limit


def _integral(compiler: Compiler, term: Term, scope: Scope) -> Code:
    at, far = _at(compiler, term, scope), {call("inf"): inf, -call("inf"): -inf}
    ends = [far.get(end) or compiler.code(end, scope) for end in term.domain.args]

    def integral(world: World) -> float:
        """By the midpoint rule, whose points miss the simple numbers at which the body may jump."""
        low, high = (end if isinstance(end, float) else float(end(world)) for end in ends)
        if abs(low) == inf or abs(high) == inf:
            middle = next((end for end in (low, high) if abs(end) < inf), 0.0)
            low, high = (min(max(end, middle - 12), middle + 12) for end in (low, high))
        width = (high - low) / 48
        return width * sum(float(at(world, low + (step + 0.5) * width)) for step in range(48))

    return integral


def _summary(op: str, of: Term) -> Callable[[World, list[tuple[float, Any]]], Any]:
    def variance(world: World, items: list[tuple[float, Any]]) -> float:
        mean = _total(of, world, items)
        return sum([weight * (value - mean) ** 2 for weight, value in items])

    return variance if op in ("Var", "variance_over") else lambda world, items: _total(of, world, items)


def _over_a_law(compiler: Compiler, term: Term, scope: Scope) -> Code:
    slot, summary, cost = compiler.slot(), _summary(term.op, type_of(term.body)), term.body.size + 4
    law, body = compiler.code(term.domain, scope), compiler.code(term.body, {**scope, term.args[0]: slot})

    def average(world: World) -> Any:
        if type(points := law(world)) is Unlisted:
            raise Hopeless
        world.spend(cost * len(points))
        return summary(world, [(weight, body(world)) for world[slot], weight in points])

    return average


def _expectation(compiler: Compiler, term: Term, scope: Scope) -> Code:
    quantity, *given = term.args
    loop, summary = over_outcomes(compiler, scope, *term.args), _summary(term.op.split("_")[0], type_of(quantity))
    run, body, inner = loop.run, compiler.code(quantity, loop.scope), [compiler.key(part, loop.scope) for part in given]
    if not given:
        return lambda world: summary(world, [(weight, body(world)) for weight in run(world)])
    on_event = given_event(term)
    outer = [lambda world: True] if on_event else [compiler.key(part, scope) for part in given]

    def by_value(world: World) -> dict[tuple[Any, ...], Any]:
        groups: dict[tuple[Any, ...], list[tuple[float, Any]]] = {}
        for weight in run(world):
            if (key := tuple([part(world) for part in inner])) != (False,) or not on_event:
                groups.setdefault(key, []).append((weight, body(world)))
        wholes = {key: sum(weight for weight, _ in items) for key, items in groups.items()}
        return {key: summary(world, [(p / wholes[key], x) for p, x in items]) for key, items in groups.items()}

    table = keeping(by_value, tuple(scope[name] for name in scope if name in term.free and not sources(name)))

    def conditional(world: World) -> Any:
        here = tuple([part(world) for part in outer])
        if (value := table(world).get(here)) is None:
            raise ValueError("the condition has probability 0")
        return value

    return conditional


def dependence(compiler: Compiler, term: Term, scope: Scope) -> Code:
    """How far the joint law is from the product of its margins."""
    loop = over_outcomes(compiler, scope, *term.args)
    parts = [compiler.key(arg, loop.scope) for arg in term.args]

    def distance(world: World) -> float:
        joint: dict[tuple[Any, ...], float] = {}
        margins: list[dict[Any, float]] = [{} for _ in parts]
        for weight in loop.run(world):
            row = tuple([part(world) for part in parts])
            joint[row] = joint.get(row, 0.0) + weight
            for margin, x in zip(margins, row, strict=True):
                margin[x] = margin.get(x, 0.0) + weight
        world.spend(20 * len(joint))
        return sum(abs(p - prod(map(dict.__getitem__, margins, row))) for row, p in joint.items())

    return distance


def width(compiler: Compiler, term: Term, scope: Scope) -> Code:
    """From the least value of a random number to its largest."""
    loop = over_outcomes(compiler, scope, term)
    value = compiler.code(term, loop.scope)
    return lambda world: max(values := [value(world) for _ in loop.run(world)]) - min(values)


def _independent(compiler: Compiler, term: Term, scope: Scope) -> Code:
    distance = dependence(compiler, term, scope)
    return lambda world: distance(world) < 1e-12


def _surely(compiler: Compiler, term: Term, scope: Scope) -> Code:
    loop = over_outcomes(compiler, scope, *term.args)
    (body,) = compiler.codes(term, loop.scope)
    return lambda world: False not in [body(world) for _ in loop.run(world)]


def _joint(compiler: Compiler, term: Term, scope: Scope) -> Code:
    run, law = _looped(compiler, term, scope)

    def joint(world: World) -> Any:
        if not (pairs := [(index, law(world)) for index in run(world)]):
            raise ValueError("there are no draws")
        return _together([law for _, law in pairs], world, lambda values: Draws((pairs[0][0], *values)))

    return joint


def _draws_of(compiler: Compiler, term: Term, scope: Scope) -> Code:
    law, count = compiler.codes(term, scope)
    return lambda world: _repeated(world, law(world), count(world))


def _conditioned(compiler: Compiler, term: Term, scope: Scope) -> Code:
    """Only the search for a proof writes this, when it tests a subgoal."""
    slot, law = compiler.slot(), compiler.code(term.args[0], scope)
    given = [compiler.key(function.body, {**scope, function.variable: slot}) for function in term.args[1::2]]
    values = [compiler.key(value, scope) for value in term.args[2::2]]

    def conditional(world: World) -> Any:
        wanted, points = [value(world) for value in values], law(world)
        world.spend(term.size * len(points))
        kept = [(world[slot], weight) for world[slot], weight in points if [key(world) for key in given] == wanted]
        whole = sum(weight for _, weight in kept)
        return tuple((point, weight / whole) for point, weight in kept) if kept else points

    return conditional


def _bernoulli(p: float) -> Any:
    if not 0 <= p <= 1:
        raise ValueError("not a probability")
    return tuple(pair for pair in ((0, 1 - p), (1, p)) if pair[1] > 0)


RULES: dict[str, Rule] = {
    **dict.fromkeys(("sum", "prod", "integral", "forall", "exists"), _sum),
    **dict.fromkeys(("max_over", "min_over", "sup", "inf_over", "argmin", "argmax"), _extremum),
    **dict.fromkeys(("mean_over", "chance_over", "variance_over"), _over_a_law),
    **dict.fromkeys(("P", "E", "Var", "P_given", "E_given", "Var_given"), _expectation),
    "filter": _filter,
    "series": _series,
    "limit": _limit,
    "joint": _joint,
    "conditioned": _conditioned,
    "draws_of": _draws_of,
    "signs": lambda compiler, term, scope: lambda world: ((-1, 0.5), (1, 0.5)),
    "Bernoulli": plain(_bernoulli),
    "density": plain(lambda law, x: sum([weight for point, weight in law if point == x])),
    "independent": _independent,
    "subgaussian": rewritten(unfolded),
    "surely": _surely,
    "index": plain(lambda draws, index: draws(index)),
    "mean": plain(lambda draws: sum(draws[1:]) / (len(draws) - 1)),
    "draws": rewritten(lambda term: term.args[0].sort.args[0]),
}
