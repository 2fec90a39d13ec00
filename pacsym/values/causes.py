"""Why a function has no value at these arguments, where its domain as a formula would not tell a reader."""

from typing import Any


def cause(op: str, args: list[Any]) -> str | None:
    """The arguments are rationals or balls, and certainly outside the domain."""
    if op == "kl":
        for name, value in zip("qp", args, strict=True):
            if value < 0 or value > 1:
                return f"{name} must be between 0 and 1"
        if args[1] == 0 or args[1] == 1:
            return f"the divergence is infinite, as p is {int(args[1] == 1)} and q is not"
    if op == "^" and args[0] < 0:
        return "a negative number has only whole powers"
    if op == "^" and args[0] == 0:
        return "a negative power of 0 divides by 0"
    if op == "binomial":
        return "n and k must be integers, and n at least 0"
    return "n must be an integer, at least 0" if op == "factorial" else None
