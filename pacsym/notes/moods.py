"""What a sentence does with each formula in it: defines it, supposes it, asserts it, wants it or denies it."""

from dataclasses import dataclass

from pacsym.notes import words
from pacsym.notes.sentences import DISPLAY, Sentence

# The moods are the names of the groups in `words.CUES`, and "plain" before any of them.
GRANTING = ("define", "choose", "suppose", "where")
ASSERTING = ("then", "because")


@dataclass(frozen=True)
class Mood:
    name: str
    quantifier: str = ""  # "all", "some" or a bare "for", where the formula names what the quantifier ranges over
    awaited: bool = False  # the last word that grants something has had no formula or predicate yet
    naming: bool = False  # in a goal, "where" or "defined by" has come, so an equation for a name defines it


def moods(sentence: Sentence, relations: set[int], opening: str = "plain") -> dict[int, Mood]:
    """By position: of each item, "if" and "otherwise", and the end. `relations` are where inline relations stand."""
    text = sentence.text
    cues = [(cue.start(), cue.end(), cue.lastgroup or "") for cue in words.CUES.finditer(text)]
    found: dict[int, Mood] = {}
    mood, quantifier, awaited, done = opening, "", False, 0
    naming = False
    outer = opening  # the mood to return to after an aside such as "since x > 0" or "is not zero"
    asides: list[tuple[str, str, bool]] = []
    for start, end, cue in sorted([*cues, *((at, at + 1, "") for at in (*sentence.items, len(text)))]):
        between, done = text[done:start], end
        if cue == "suppose" and words.AFTER_DISPLAY.search(text, max(start - 4, 0), end):
            cue = "if"
        if quantifier and not words.BETWEEN_QUANTIFIED.fullmatch(between):
            quantifier = ""
        if awaited and mood in ("suppose", "if", "where") and not quantifier and words.PREDICATE.search(between):
            awaited = False
        if mood == "goal" and words.GOAL_ENDS.search(text, start - len(between), end):
            mood = outer = "plain"
        if mood == "deny" and ("," in between or cue):
            mood = outer
        if not cue:
            is_premise = start in relations and mood in ("plain", *ASSERTING) and words.IMPLIES.match(text, end)
            found[start] = Mood("if" if is_premise else mood, quantifier, awaited, naming and mood == "goal")
            if text[start:end] == DISPLAY:
                quantifier, awaited = "", False
            elif start in relations and not quantifier:
                awaited = False
        elif cue in ("all", "some", "for"):
            quantifier = cue
        elif cue == "stop":
            mood, outer, quantifier, awaited = opening, opening, "", False
        elif cue == "otherwise":
            found[start] = Mood(cue)
            mood, outer, quantifier, awaited = opening, opening, "", False
        elif cue == "open":
            asides.append((mood, outer, awaited))
        elif cue == "close":
            mood, outer, awaited = asides.pop() if asides else (mood, outer, awaited)
        elif mood == "goal" and words.GOAL_EXPLAINED.fullmatch(text, start, end):
            is_aside = cue != "where" or text[:start].rstrip(" ,;").endswith(DISPLAY)  # not "a point where"
            if cue != "because":
                naming = is_aside
            elif not words.OF_THE_GOAL.search(text, end):
                mood, naming = cue, False
        elif mood == "goal" and cue == "then" and _is_equated(text, start, relations):
            mood = outer = cue
        elif mood == "goal" or _is_noun(text, start, end):
            continue
        elif mood == "because" and awaited and words.IMPLYING.fullmatch(text, start, end):
            quantifier = ""  # "because convexity implies that ..."
        elif cue == "where":
            # It adds to what is being supposed or quantified. After an assertion it brings a definition.
            mood, awaited = mood if quantifier or mood in (*GRANTING, "if") else cue, not quantifier
        elif awaited and cue in ASSERTING and mood in (*GRANTING, "if"):
            # "Suppose that for all n we have", "define f by"
            is_next_clause = mood == "where" and not quantifier and between.rstrip().endswith(",")
            if words.CONCLUDING.fullmatch(text, start, end) or is_next_clause:
                mood, quantifier, awaited = cue, "", False
        elif cue == "deny":
            mood, outer, quantifier = cue, mood, ""
        else:
            mood, quantifier, awaited = cue, "", cue in (*GRANTING, "if", "because")
            if cue == "if":
                found[start] = Mood(cue)
    return found | {at: Mood("goal") for at in sentence.items if _is_withheld(text, at, found[at], relations)}


def _is_withheld(text: str, at: int, mood: Mood, relations: set[int]) -> bool:
    """It is denied, asked, named as an event, one of two alternatives, or has a condition that is yet to come."""
    if words.DENIED_AFTER.search(text, max(at - 100, 0), at):
        return True
    if at not in relations and text[at] != DISPLAY:
        return False
    if words.WITHHELD_AFTER.search(text, max(at - 80, 0), at) or words.WITHHELD_BEFORE.match(text, at + 1):
        return True
    if text.rstrip().endswith("?") and (text[at] == DISPLAY or mood.name == "then"):
        return True
    if text[at] == DISPLAY:
        # Between displays a bare "or" most often means "that is".
        return bool(words.EITHER.search(text) and text.endswith(" or ", 0, at))
    if any(words.ALTERNATIVE.fullmatch(text, min(at, other) + 1, max(at, other)) for other in relations):
        return True
    return mood.name not in ("if", "suppose") and not mood.quantifier and is_conditional(text, at + 1)


def equates(text: str) -> bool:
    """Its only wish is to set something to zero."""
    goals = (
        [cue[0] for cue in words.CUES.finditer(text) if cue.lastgroup == "goal"] if words.EQUATING.search(text) else []
    )
    return bool(goals and words.SETS_EQUAL.search(text)) and all(map(words.EQUATING.fullmatch, goals))


def _is_equated(text: str, end: int, relations: set[int]) -> bool:
    """And the equation has been written."""
    return equates(text[:end]) and (DISPLAY in text[:end] or any(at < end for at in relations))


def is_conditional(text: str, end: int) -> bool:
    """Does "if" come straight after what ends here?"""
    return bool(words.CONDITION_FOLLOWS.match(text, end))


def _is_noun(text: str, start: int, end: int) -> bool:
    return bool(words.SETTING.fullmatch(text, start, end)) and not words.BEFORE_VERB.search(text[:start][-20:])
