"""Edits that mend a step only by spelling out what its author takes as read. Such a step is right as it stands."""

from pacsym.notes.conventions import POSITIVE
from pacsym.notes.edits import Edit
from pacsym.notes.note import Note
from pacsym.notes.shapes import shape
from pacsym.terms.binders import BINDER_TABLE
from pacsym.terms.term import BINDERS, INT, RELATIONS, Term, as_rational, canonical, subterms
from pacsym.terms.typing import type_of

CHANCES = ("P", "chance_over")


def gives_a_value(claim: Term) -> bool:
    """`d = 3` and `h(x_2) = 1` name a case or an example."""
    return claim.op == "=" and _is_a_name(claim.args[0]) and as_rational(claim.args[1]) is not None


def _is_a_name(term: Term) -> bool:
    return term.op == "var" or (term.op == "apply" and all(_is_a_name(arg) or not arg.free for arg in term.args))


def is_innocent(claim: Term, edit: Edit, note: Note) -> bool:
    if edit.side is None:
        may_define = note.opens and claim.args[0].op == "apply" and _is_a_name(claim.args[0])
        return claim.op == "=" and (may_define or _differ_under_an_extreme(*claim.args))
    if _takes_a_root(claim, edit) or _is_one_rate(edit, note):
        return True
    is_understood = (
        _widens_a_sum(claim, edit) or _moves_a_boundary(edit) or _averages_a_constant(edit) or _changes_a_font(edit)
    )
    return is_understood or _mirrors_a_fact(claim, edit, note) or _repeats_a_result(claim, edit, note)


def _changes_a_font(edit: Edit) -> bool:
    """The author has left out the bold of one letter."""
    if edit.old.op != "var" or edit.new.op != "var":
        return False
    return edit.old.name.replace("_bold", "") == edit.new.name.replace("_bold", "")


def _takes_a_root(claim: Term, edit: Edit) -> bool:
    """Who solves `x² = c` for x knows its sign."""
    return claim.op == "=" and edit.new.op == "abs" and edit.old is claim.args[0] and _is_a_name(edit.old)


def _is_one_rate(edit: Edit, note: Note) -> bool:
    """After `α_k = α`, the plain letter stands for the member at any index."""
    name, member = sorted((edit.old, edit.new), key=lambda each: each.size)
    equations = (each.condition for each in note.premises if each.condition.op == "=")
    members = (each.args[0] for each in equations if each.args[1] is name and each.args[0].op == "apply")
    return name.op == "var" and member.op == "apply" and any(each.args[0] is member.args[0] for each in members)


def _averages_a_constant(edit: Edit) -> bool:
    """The ε of `E[ε] = ε` is read as random only because nothing else under the mean is."""
    return edit.new.op == "E" and edit.old.op == "var" and edit.old.name in POSITIVE


def _repeats_a_result(claim: Term, edit: Edit, note: Note) -> bool:
    """Only a theorem says again what has been shown.

    Elsewhere a line that differs from an earlier one, or works out another value of a function, is about another case.
    """
    shown = [canonical(each.condition) for each in note.premises if each.origin == "text" and not each.defines]
    evaluates = note.opens and claim.op == "=" and edit.side == 0 and claim.args[0].op == "apply"
    is_known = evaluates and any(each.op == "=" and shape(each.args[0]) == shape(edit.claim.args[0]) for each in shown)
    return not note.concludes and (is_known or canonical(edit.claim) in shown)


def _differ_under_an_extreme(left: Term, right: Term) -> bool:
    """A bound on each term of a supremum is often attained, as the set is richer than any fact says."""
    if left.op != right.op or len(left.args) != len(right.args):
        return False
    differing = [(a, b) for a, b in zip(left.args, right.args, strict=True) if a is not b]
    if left.op in BINDERS and BINDER_TABLE[left.op].extreme:
        return left.domain is right.domain
    return len(differing) == 1 and _differ_under_an_extreme(*differing[0])


def _widens_a_sum(claim: Term, edit: Edit) -> bool:
    """`Σ_t a_t - b` may have b inside the sum."""
    sums = [part.args[0] for part in subterms(claim) if part.op in ("+", "-") and part.args[1] is edit.old]
    factor = edit.new.free - edit.old.free
    return edit.kind == "factor" and any(each.op == "sum" and factor & each.args[1].free for each in sums)


def scales_a_chance(claim: Term, edit: Edit) -> bool:
    """It is the bound on a probability that has a factor. `δ P(A) ≤ δ` holds of every event."""
    if edit.kind != "factor" or edit.old.op not in CHANCES:
        return False
    other = claim.args[1 - (edit.side or 0)]
    is_plain = not any(part.op in (*CHANCES, "E", "mean_over") for part in subterms(other))
    return edit.old is claim.args[0] or (is_plain and not edit.new.free <= edit.old.free)


def _moves_a_boundary(edit: Edit) -> bool:
    """Inside a probability, `<` and `≤` between reals are the same to an author who has densities in mind."""
    if edit.kind != "relation" or edit.old.op[0] != edit.new.op[0]:
        return False
    return any(type_of(side) is not INT for side in edit.old.args)


def _mirrors_a_fact(claim: Term, edit: Edit, note: Note) -> bool:
    """One tail is bounded, and the other has the same bound "by symmetry". The edit only says the first again."""
    if edit.side is None or edit.kind not in ("sign", "order", "relation", "copy") or claim.op not in RELATIONS:
        return False
    mean, bound = claim.args[edit.side], claim.args[1 - edit.side]
    alike = (each.condition.args for each in note.premises if each.condition.op == claim.op)
    return mean.op in (*CHANCES, "E", "mean_over") and any(
        sides[edit.side].op == mean.op and sides[1 - edit.side] is bound for sides in alike
    )
