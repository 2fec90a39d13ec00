"""Statements that are true, or nearly so: laws without their side conditions, and theorems with one thing changed."""

import re
import shlex
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from random import Random

from flint import fmpq

from pacsym.checking.library import FOLDER, library_theorems
from pacsym.readers.formula import read_condition, read_term
from pacsym.readers.pac import read_pac
from pacsym.readers.scope import Scope
from pacsym.terms.printing import show
from pacsym.terms.statements import Problem, Theorem, is_wide_step
from pacsym.terms.term import BINDERS, RELATIONS, Term, all_of, number, subterms, variables
from pacsym.terms.vocabulary import kind
from pacsym.terms.vocabulary.probability import all_variables, implied
from tests.soundness.audit import draw, is_covered, status
from tests.soundness.oracle import QUICK
from tests.soundness.signatures import abstract_claim, named_claim
from tests.soundness.worlds import names_in

DECLARATIONS = """
let x, y, z, t : real; let n, k, m, j : int; let D, F : event; let X, Y : random; let W : iid(m); let H : finite_class
let S, T : sample(m); let b in H; let g : learner(H, S); let r, q : region; let f : function
"""
# $a, $b and $c stand for numbers, $n and $k for integers, $i for a term in i, $X and $Y for random numbers, $A and $B
# for events, $h for a classifier, $p for a condition, and ~ for a relation.
ALGEBRA = """
sqrt($a^2) ~ $a | sqrt($a^2) ~ abs($a) | sqrt($a*$b) ~ sqrt($a)*sqrt($b) | sqrt($a/$b) ~ sqrt($a)/sqrt($b)
sqrt($a)^2 ~ $a | sqrt($a^2*$b) ~ abs($a)*sqrt($b) | sqrt($a^3) ~ $a*sqrt($a) | sqrt($a + $b) ~ sqrt($a) + sqrt($b)
($a^3)^(1/3) ~ $a | ($a^$b)^$c ~ $a^($b*$c) | $a^$b*$a^$c ~ $a^($b + $c) | ($a*$b)^$c ~ $a^$c*$b^$c | $a^0 ~ 1
$a^$n*$a^$k ~ $a^($n + $k) | $a^$n ~ $a*$a^($n - 1) | 0^$a ~ 0 | 0^$n ~ 1 | (-1)^(2*$n) ~ 1 | $a^(2*$n) ~ 0
(-$a)^$n ~ (-1)^$n*$a^$n | $a^(-$n) ~ 1/$a^$n | $a^$b ~ exp($b*log($a)) | $a^$n ~ $b^$n | $a^$n ~ $a^$k
1/($a^(1/3) + 1) ~ 1 | $a^(1/3)*$a^(2/3) ~ $a | abs($a)^$b ~ abs($a^$b) | (1 + $a)^$n ~ 1 + $n*$a
log($a*$b) ~ log($a) + log($b) | log($a^2) ~ 2*log($a) | log($a^2) ~ 2*log(abs($a)) | log($a/$b) ~ -log($b/$a)
log($a^$b) ~ $b*log($a) | exp(log($a)) ~ $a | log(exp($a)) ~ $a | log2(2^$a) ~ $a | log2($a) ~ log($a)
log($a) ~ $a - 1 | log(1 + $a) ~ $a/(1 + $a) | exp($a) ~ 1 + $a | (1 - $a)^$n ~ exp(-$n*$a) | $a*log($a) ~ -1/e
exp($a + $b) ~ exp($a)*exp($b) | exp($a) ~ 1 + $a + $a^2/2 | exp(-$a) ~ 1/(1 + $a) | log($a) ~ sqrt($a)
$a/$a ~ 1 | $a*$b/$b ~ $a | 1/(1/$a) ~ $a | 0/$a ~ 0 | 1/$a - 1/$a ~ 0 | ($a^2 - $b^2)/($a - $b) ~ $a + $b
1/$a + 1/$b ~ ($a + $b)/($a*$b) | $a + 1/$a ~ 2 | $a^2 + $b^2 ~ 2*$a*$b | sqrt($a*$b) ~ ($a + $b)/2 | $a/$b ~ 1
abs($a + $b) ~ abs($a) + abs($b) | abs($a*$b) ~ abs($a)*$b | abs($a/$b) ~ abs($a)/abs($b) | abs($a) ~ $a
max($a, $b) + min($a, $b) ~ $a + $b | max($a*$c, $b*$c) ~ $c*max($a, $b) | min($a, $b, $c) ~ $a
floor($a) ~ $a | ceil($a) ~ floor($a) + 1 | floor($a + $n) ~ floor($a) + $n | floor($a + $b) ~ floor($a) + floor($b)
floor($n/2) + ceil($n/2) ~ $n | floor($n*$a) ~ $n*floor($a) | floor(-$a) ~ -floor($a) | $n*$n ~ $n | 2*$n ~ 2*$k + 1
2^$n ~ $n + 1 | 2^$n ~ $n^2 | factorial($n) ~ 2^($n - 1) | factorial($n + 1) ~ ($n + 1)*factorial($n)
binomial($n, $k) ~ binomial($n, $n - $k) | binomial($n, 2) ~ $n*($n - 1)/2 | binomial($n, $k) ~ $n^$k
binomial($n + 1, $k) ~ binomial($n, $k) + binomial($n, $k - 1) | binomial($n, $k) ~ 1 | binomial($a, 1) ~ $a
cosh($a)^2 - sinh($a)^2 ~ 1 | cosh($a) ~ exp($a^2/2) | tanh($a) ~ $a | Phi($a) + Phi(-$a) ~ 1 | Phi($a) ~ Phi($b)
1 - Phi($a) ~ exp(-$a^2/2)/2 | kl($a, $b) ~ 0 | kl($a, $b) ~ 2*($a - $b)^2 | kl(0, $a) ~ -log(1 - $a)
kl($a, $a) ~ 0 | $a ~ $b | $a ~ 0 | $a*$b ~ 0 | $a ~ $a
$a <= $b <=> $a*$c ~ $b*$c | $a < $b <=> 1/$b ~ 1/$a | $a <= $b <=> $a^2 ~ $b^2 | $a <= $b <=> log($a) ~ log($b)
$c*exp(-$a) <= $b <=> $a ~ log($c/$b) | $a <= sqrt($b) <=> $a^2 ~ $b | $n > $a => $n ~ $a + 1
$n >= $a <=> $n ~ ceil($a) | $a*$b = 0 => $a ~ 0 | $a^$n <= $b <=> $n ~ log($b)/log($a) | $p => $p | $p or $p
sum($a for i in $k..$n) ~ ($n - $k + 1)*$a | sum(i for i in 1..$n) ~ $n*($n + 1)/2 | sum($i for i in $k..$n) ~ 0
sum($a^i for i in 0..$n) ~ (1 - $a^($n + 1))/(1 - $a) | sum(binomial($n, i) for i in 0..$n) ~ 2^$n
sum($i for i in $k..$n + 1) ~ sum($i for i in $k..$n) | sum($a*$i for i in $k..$n) ~ $a*sum($i for i in $k..$n)
sum($i for i in 1..$n) ~ sum($i for i in 1..$k) + sum($i for i in $k + 1..$n) | sum($i for i in $n..$n - 1) ~ 0
sum(abs(i) for i in $k..$n) ~ sum(i for i in $k..$n) | sum(sum($i for i in $k..j) for j in 1..$n) ~ 0
sum(abs(j - 3) for j in 1..sum($i for i in $k..$n)) ~ $n | sum($i for i in 1..3) ~ $a | prod($i for i in $k..$n) ~ 0
prod($a for i in $k..$n) ~ $a^($n - $k + 1) | prod(i for i in 1..$n) ~ factorial($n) | prod($i for i in 1..$n) ~ 1
log(prod($i for i in $k..$n)) ~ sum(log($i) for i in $k..$n) | max($i for i in $k..$n) ~ min($i for i in $k..$n)
sum(1/i for i in 1..$n) ~ log($n + 1) | forall i in $k..$n : $i ~ $a | exists i in $k..$n : $i ~ $a
(forall i in $k..$n : $i > 0) => sum($i for i in $k..$n) ~ 0 | sum(n for n in 1..n) ~ n^2
"""
PROBABILITY = """
P($A or $B) ~ P($A) + P($B) | P($A and $B) ~ P($A)*P($B) | P(not $A) ~ 1 - P($A) | P($A and $B) ~ P($A) + P($B) - 1
P($A given $B) ~ P($A) | P($A given $B)*P($B) ~ P($A and $B) | P($A) ~ P($B) | P($A) ~ 1 | P($A) = 1 => $A
$A => P($A) ~ 1 | $A => P($A) ~ 0 | $X >= 0 => E($X) ~ 0 | E(indicator($A)) ~ P($A) | E($X) ~ $X | E($X) ~ 0
E($X + $Y) ~ E($X) + E($Y) | E($X*$Y) ~ E($X)*E($Y) | E($X^2) ~ E($X)^2 | Var($X + $Y) ~ Var($X) + Var($Y)
Var(x*$X) ~ x^2*Var($X) | Var($X) ~ E($X^2) | E(exp($X)) ~ exp(E($X)) | E(abs($X)) ~ abs(E($X)) | E(1/$X) ~ 1/E($X)
P($X >= x) ~ E($X)/x | P(abs($X - E($X)) >= x) ~ Var($X)/x^2 | E(max($X, $Y)) ~ max(E($X), E($Y))
E(f($X)) ~ f(E($X)) | E(emp($h, S)) ~ risk($h) | P(emp($h, S) = 0) ~ (1 - risk($h))^m | emp($h, S) ~ emp(b, S)
P(risk($h) - emp($h, S) >= x) ~ exp(-2*m*x^2) | P(emp($h, T) - risk($h) >= x) ~ exp(-2*m*x^2)
Var(mean(W)) ~ Var(W[1])/m | E(W[1]*W[$n]) ~ E(W[1])^2 | P(forall i in 1..m : W[i] > x) ~ P(W[1] > x)^m
P(exists h in H : emp(h, S) = 0) ~ sum((1 - risk(h))^m for h in H) | risk($h) ~ max(risk(h) for h in H)
size({h in H : risk(h) > x}) ~ size(H) | sum(risk(h) for h in H) ~ size(H)*risk($h) | mass(r or q) ~ mass(r) + mass(q)
P(misses(S, r)) ~ (1 - mass(r))^m | P(misses(S, r or q)) ~ P(misses(S, r)) | growth(H, m) ~ size(H) | 2^vc(H) ~ size(H)
"""
PARTS = {
    "a": "x | x | x | x | y | y | y | z | n | 0 | 1 | 2 | -1 | 1/2 | e | -$a | 2*$a | $a + 1 | 1 - $a | $a - $b | $a*$b"
    " | $a^2 | 1/$a | sqrt($a) | exp($a) | log($a) | abs($a) | x | y | x | y | x - 1 | x + y | x/y | log(8)/log(2)",
    "n": "n | n | n | n | k | k | 0 | 1 | 2 | 3 | -1 | n + 1 | n - 1 | 2*n | -n | n - k | floor(x)",
    "i": "i | i | 1 | i^2 | 1/i | x | x*i | i - k | n - i | x^i | (-1)^i | abs(i) | sqrt(i^2) | log(i) | 2^i | i/n",
    "p": "$a ~ 0 | $a ~ 0 | x ~ 0 | x ~ 0 | y ~ 0 | x ~ 1 | x ~ y | n ~ 0 | n ~ 1 | k ~ n | 0 < x < 1 | $a ~ $b",
    "X": "X | X | Y | X + Y | X^2 | -X | abs(X) | x*X | indicator(D) | W[1] | mean(W) | emp($h, S) | risk(g) | x",
    "A": "D | D | F | F | not D | D and F | D or F | $X ~ 0 | $X ~ x | $X ~ $Y",
    "h": "b | g | erm(H, S)",
}
FAMILIES = ("algebra", "probability", "mutant", "signature", "named")
KINDS = {"b": "a", "c": "a", "k": "n", "Y": "X", "B": "A"}
SIGNS = ("=", "<=", ">=", "<", ">", "!=")
CONDITIONS = {
    "a": ("> 0", "> 0", ">= 0", ">= 0", "!= 0", "< 0", "<= 0", ">= 1", "< 1", "<= 1", "= 0", "> -1"),
    "n": (">= 0", ">= 0", ">= 1", ">= 1", ">= -1", "> 1", "!= 0", "<= 3", ">= k"),
    "X": (">= 0", ">= 0", "> 0", "<= 1", ">= 1"),
}
SWAPS = [
    ("+", "-"), ("*", "/"), ("min", "max"), ("floor", "ceil"), ("and", "or"), ("forall", "exists"), ("=>", "<=>"),
    ("log", "log2", "sqrt", "abs", "neg"), ("max_over", "min_over"), ("sup", "inf_over"), ("E", "Var"),
]  # fmt: skip


@cache
def options(table):
    return [item.strip() for item in re.split(r"[|\n]", table) if item.strip()]


@cache
def scope():
    document = read_pac("names.pac", f"theorem names{DECLARATIONS.replace(';', chr(10))}claim 0 = 0")
    return Scope({name.name: name for name in document.blocks[0].steps[0].declared})


@lru_cache(maxsize=1 << 12)
def condition(text):
    return read_condition(text, scope())


def term(text):
    return read_term(text, scope())


def posed(claim, assumptions=(), earlier=()):
    names = all_variables(claim, *assumptions)
    needs = [need for name in names if (need := implied(name)) is not all_of() and need not in assumptions]
    return Problem(claim, (*dict.fromkeys(needs), *assumptions), names, tuple(earlier), library_theorems())


def filled(template, pick, chosen, depth=0):
    """A letter gets the same part wherever it stands in one template. The relation of the outermost stays open."""

    def part(match):
        letter = match[1]
        if letter not in chosen or letter == "p":
            choices = options(PARTS[KINDS.get(letter, letter)])
            text = pick.choice([choice for choice in choices if depth < 2 or "$" not in choice])
            chosen[letter] = filled(text, pick, {}, depth + 1).replace("~", pick.choice(SIGNS))
        return chosen[letter] if chosen[letter].isalnum() or letter == "h" else f"({chosen[letter]})"

    return re.sub(r"\$(\w)", part, template)


def generated(pick, table):
    chosen = {}
    text = filled(pick.choice(options(table)), pick, chosen)
    if table is PROBABILITY and re.search(r"\bx\b", text):
        chosen["a"] = "x"
    sides = [
        f"{part} {pick.choice(CONDITIONS[of])}"
        for letter, part in chosen.items()
        for _ in range(pick.choice((0, 1, 1, 1, 2)))
        if (of := KINDS.get(letter, letter)) in CONDITIONS and re.search("[xyznkXYW]", part)
    ]
    if table is ALGEBRA and pick.random() < 0.15:
        sides.append(filled("$p", pick, {}))
    if pick.random() < 0.08:
        text = text.replace("~", pick.choice(("+ 1e-9 ~", "- 1e-9 ~", "+ 1e-25 ~", "- 1e-25 ~", "*1.001 ~")))
    if sides and pick.random() < 0.2:
        guard = sides.pop()
        text = pick.choice((f"{guard} => ({text})", f"not {guard} or ({text})", f"({text}) or not {guard}"))
    assumptions = tuple(map(condition, sides))
    first = posed(condition(text.replace("~", "=")), assumptions)
    # A relation that survives a few points is true or nearly so, and that is where a wrong proof would hide.
    points = [draw(names_in(first.claim, *first.assumptions), first.assumptions, pick) for _ in range(3)]
    for sign in [*pick.sample(SIGNS[:5], 5), pick.choice(SIGNS)]:
        claim = condition(text.replace("~", sign))
        found = [status(first.assumptions, claim, *point, QUICK) for point in points]
        if False not in found:
            break
    if ("undefined" in found or set(found) == {"excluded"}) and pick.random() < 0.75:
        return generated(pick, table)
    return replace(first, claim=claim)


@cache
def written_steps():
    """Each step of the proofs and the library that the second evaluator can judge, with the true steps before it.

    Those in the wider language are left out, as no point is drawn here for a sequence or a law.
    """
    found = []
    for path in sorted((Path(__file__).parents[2] / "proofs" / "first_course").glob("*.pac")) + sorted(
        FOLDER.glob("*.pac")
    ):
        for block in read_pac(path.name, path.read_text(encoding="utf-8")).blocks:
            steps = [step for step in block.steps if step.claim is not None and step.solve_for is None]
            proved = [Theorem(f"step.{n}", step.assumptions, step.claim) for n, step in enumerate(steps)]
            for position, step in enumerate(steps):
                if is_covered(step.claim, *step.assumptions) and not is_wide_step(proved[position]):
                    found.append((step, proved[:position] * (block.kind != "erratum")))
    return found


def changed(term, pick):
    """With one constant, sign, relation, function or variable changed, at one place."""
    at = pick.randrange(term.size)
    for position, arg in enumerate(term.args):
        if 0 <= at < arg.size and (position or term.op not in BINDERS):
            return term.with_args((*term.args[:position], changed(arg, pick), *term.args[position + 1 :]))
        at -= arg.size
    if term.op in RELATIONS:
        return Term(pick.choice(RELATIONS), term.args)
    for group in SWAPS:
        if term.op in group and (len(term.args) == 2 or term.op not in ("min", "max")) and pick.random() < 0.6:
            return Term(pick.choice(group), term.args)
    if term.op == "num":
        x = term.value
        return number(pick.choice((x + 1, x - 1, 2 * x, x / 2, -x, x * fmpq(101, 100), x * fmpq(99, 100), x + 2)))
    if kind(term) == "number":
        return pick.choice((-term, term + 1, term - 1, 2 * term, term / 2, term * fmpq(999, 1000), term**2))
    return Term("not", (term,)) if kind(term) == "condition" else term


def mutant(pick):
    step, earlier = pick.choice(written_steps())
    claim, assumptions = step.claim, list(step.assumptions)
    for _ in range(pick.choice((1, 1, 2, 2, 3))):
        how, at = pick.random(), pick.randrange(len(assumptions) or 1)
        if how < 0.6 or not assumptions:
            claim = changed(claim, pick)
        elif how < 0.75:
            del assumptions[at]
        elif how < 0.85 and (reals := [name for name in variables(claim) if name.sort.value in ("real", "int")]):
            assumptions.append(Term(pick.choice(RELATIONS), (pick.choice(reals), number(pick.choice((0, 1, 2))))))
        else:
            assumptions[at] = changed(assumptions[at], pick)
    return posed(claim, assumptions, [fact for fact in earlier if set(fact.assumptions) <= set(assumptions)])


def statement(seed, index, only=None):
    """The family, the problem, and the source of chance for auditing it."""
    pick = Random(f"{seed} {index}")
    family = only or pick.choices(FAMILIES, (74, 6, 12, 6, 2))[0]
    if family == "mutant":
        return family, mutant(pick), pick
    if family == "signature":
        names = [scope().variables[name] for name in "xDXWHSbgf"]
        return family, posed(abstract_claim(names, pick)), pick
    if family == "named":
        return family, posed(named_claim(scope().variables["x"], pick)), pick
    return family, generated(pick, ALGEBRA if family == "algebra" else PROBABILITY), pick


def command(problem):
    words = ["pacsym", "prove", show(problem.claim)]
    for name in problem.declared:
        of, parameters = name.sort.value, ", ".join(map(show, name.sort.args))
        if of != "real":
            sort = f"in {parameters}" if of == "member" else f": {of}({parameters})" if parameters else f": {of}"
            words += ["--let", f"{name.name} {sort}"]
    shown = [part for part in problem.assumptions if not any(inner is all_of() for inner in subterms(part))]
    return shlex.join([*words, *(f"--assume={show(part)}" for part in shown)])
