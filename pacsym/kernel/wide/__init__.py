"""The rules of the wider language. A proof by them starts with the rule `wide`.

First nothing is left random (`outcomes.py`): each draw becomes a bound variable, and what holds almost surely holds
`forall` over a law. A goal is then a condition in a `WideContext` of facts, in classical logic, where every term has
some value. What is asked is "the claim is defined, and true", less the provisos of regularity, which are facts.

    plain                   a fact, or true by the normal form and the rules of signs
    scalar(items...)        follows from these facts and lemmas by the rules for numbers, with every atom a variable
    have(C...)              each C, and then the goal given them all
    cases(C)                the goal given C, and given not C
    split                   the parts of an `and`, `or`, `=>`, `<=>` or `not`
    any(x)                  a `forall`, for a new name x
    exhibit(value)          an `exists`, by one value
    witness(exists..., x)   the `exists`, and then the goal with a new name x for one such member
    apply(lemma)            the premises of a lemma, and then the goal given its conclusion
    use(lemmas...)          the goal given the lemmas
    view(name)              the goal, in another normal form
    rewrite(fact, k, side)  the goal, with an equation used from that side in the normal form

A lemma names a true condition: an instance of a scheme (`schemes.py`), of a theorem (`theorems.py`), or an earlier
step. The schemes of `counting.py` serve too. `unfolding.py` says what the first language of probability means here, and
`patterns.py` what a growth function counts. `grants.py` asks the user of a lemma for what regularity gave its proof,
and `densities.py` says whether it counts the laws that have no density.
"""
