"""The English words that may stand inside a formula."""

CONNECTIVES = {
    "∧": "and", "∨": "or", "¬": "not", "⇒": "implies( that)?", "⇔": "iff|if and only if",
    "∀": "for (all|every|each|any)", "∃": "(there is|(there )?exists?)( an?)?|for some",
}  # fmt: skip
SUCH_THAT = ("s.t.", "s.t", "st", "such that", "with", "where")
IF = ("if", "when", "for")
OTHERWISE = ("otherwise", "else", "ow", "o/w")
CONSTANT = ("const", "constant")
VAGUE = (*CONSTANT, "poly", "polylog")  # each stands for another value wherever it is written
