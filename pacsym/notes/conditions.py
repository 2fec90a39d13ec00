"""Whether a relation is a condition on its names, and no claim, by its shape alone."""

from pacsym.terms.term import Term, conjuncts


def constrains(relation: Term, assumptions: tuple[Term, ...], alone: bool) -> bool:
    """Is this a condition on names that the assumptions leave free of each other?

    Nothing can follow about δ and m together while no assumption mentions both. It is enough that a name is a whole
    side, and is free of some name on the other. Outside a chain it is enough that the sides have little in common, and
    that a free name comes only once. (A slip, such as a lost factor, leaves most names on both sides.)
    """
    left, right = (side.free for side in relation.args)
    facts = [fact for assumption in assumptions for fact in conjuncts(assumption)]
    ties = [fact.free for fact in facts if len(fact.free) > 1]
    fixed = frozenset().union(*(fact.free for fact in facts if fact.op == "=" and len(fact.free) == 1))

    def reach(names: frozenset[Term]) -> frozenset[Term]:
        wider = names.union(*(tie for tie in ties if tie & names))
        return names if wider == names else reach(wider)

    if left and right and not reach(left) & right and not left | right <= reach(fixed):
        return True
    names = left | right
    once = [name for name in names - fixed if _occurrences(relation, name) == 1 and reach(name.free) & names == {name}]
    if alone and once and len(names) > 1 and len(left ^ right) > len(left & right):
        return True
    for side, other in (relation.args, relation.args[::-1]):
        if side.op == "var" and side not in fixed and (alone or side not in other.free):
            tied = reach(side.free)
            if not other.free <= tied | fixed or (not other.free and tied == side.free):
                return True
    return False


def _occurrences(term: Term, name: Term) -> int:
    return 1 if term is name else sum(_occurrences(arg, name) for arg in term.args if name in arg.free)
