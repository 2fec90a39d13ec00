"""Words for the rules and schemes of probability, for the reason of a step."""

from pacsym.terms.term import Term

_WORDS = {
    "union_bound": "the union bound over the class",
    "venn": "P adds over disjoint events",
    "linearity": "linearity of E",
    "errors": "the number of errors is binomial",
    "error_count": "the number of errors is binomial",
    "missed": "independent draws each miss the region",
    "identical": "the draws have one law",
    "each": "the draws have one law",
    "independent": "independence",
    "iid_sum": "the draws are independent and alike",
    "iid_product": "the draws are independent and alike",
    "held_out": "the learner has not seen this sample",
    "differences": "one draw moves it little",
    "mass": "the regions, input by input",
    "cover": "a sample misses every part of what it misses",
}


def describe(name: str, args: tuple[Term, ...]) -> str:
    if name == "theorem":
        return args[0].value.partition(".")[0]
    if name == "expectation":
        return args[1].value if len(args) > 1 else "it holds at every outcome"
    if name == "chosen" and args[0].op == "erm":
        return "erm has the least emp"
    if name == "definition" and args[0].op in ("Var", "P", "pac_learns", "agnostically_learns"):
        return f"the definition of {'conditional probability' if args[0].op == 'P' else args[0].op}"
    return _WORDS.get(name, "")
