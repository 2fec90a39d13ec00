"""Typed or pasted Unicode, and the one ASCII spelling of each name."""

import re
import unicodedata
from functools import cache

_GREEK_NAMES = (
    "alpha beta gamma delta eps zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma sigma tau upsilon phi "
    "chi psi omega"
)
_SMALL = dict(zip("αβγδεζηθικλμνξοπρςστυφχψω", _GREEK_NAMES.split(), strict=True))
GREEK = _SMALL | {letter.upper(): name.capitalize() for letter, name in _SMALL.items()}
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵀᴺ"
SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"
_LOOKALIKES = {
    "-": "−–‐‑", "*": "·⋅×∗∙", "/": "÷∕⁄", "≤": "⩽≦", "≥": "⩾≧", "⇒": "⟹", "⇔": "⟺", "|": "∣", "'": "′’‘", '"': "“”„",
    " ": "\u200b\u2060\ufeff", "^": "ˆ", "~": "∼", "Δ": "∆",
}  # fmt: skip
_STANDARD = {variant: standard for standard, variants in _LOOKALIKES.items() for variant in variants}


@cache
def _standard_character(character: str) -> str:
    # Compatibility forms cover the mathematical alphabets, but would turn x² into x2.
    if not unicodedata.decomposition(character).startswith(("<super>", "<sub>")):
        folded = unicodedata.normalize("NFKC", character)
        character = folded if len(folded) == 1 else character
    return _STANDARD.get(character, character)


def standard_text(text: str) -> str:
    """One character for each, so that columns stay where they are."""
    return text if text.isascii() else "".join(map(_standard_character, text))


def lowered(scripts: str) -> str:
    """Superscripts or subscripts as plain characters."""
    return standard_text(unicodedata.normalize("NFKC", scripts))


def standard_name(name: str) -> str:
    """`ε₁` and `epsilon_1` are both `eps_1`."""
    if not name.isascii():
        name = re.sub(f"[{SUBSCRIPTS}]+", lambda run: "_" + lowered(run[0]), standard_text(name))
        name = "".join(GREEK.get(character, character) for character in name)
    return re.sub(r"(?<![A-Za-z])epsilon(?![A-Za-z])", "eps", name) if "epsilon" in name else name
