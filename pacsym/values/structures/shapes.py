"""What can be read off a `Shape`. Each test is exact, and serves for floats too.

Along the first coordinate a shape is a parabola with kinks, and along each other one a parabola. The kinks stand at
different places, so none can make up for another.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pacsym.values.structures.objects import Number, Shape


def value_at(shape: Shape, x: Sequence[Number], absolute: Callable[[Number], Number]) -> Number:
    total = shape.constant
    for square, slope, coordinate in zip(shape.squares, shape.slopes, x, strict=True):
        total = total + square * coordinate**2 + slope * coordinate
    for at, weight in shape.kinks:
        total = total + weight * absolute(x[0] - at)
    return total


def needs(name: str, shape: Shape, *level: Number) -> list[tuple[Number, Number]]:
    """Pairs (a, b) such that the shape has the property exactly when each a <= b."""
    zero, weights = shape.constant * 0, [weight for _, weight in shape.kinks]
    if name in ("convex", "convex_on"):
        return [(zero, part) for part in (*shape.squares, *weights)]
    if name == "concave":
        return [(part, zero) for part in (*shape.squares, *weights)]
    (bound,) = level
    if name == "strongly_convex":
        return [*((bound, 2 * square) for square in shape.squares), *((zero, weight) for weight in weights)]
    if name == "smooth":
        return [*((abs(weight), zero) for weight in weights), *((2 * abs(square), bound) for square in shape.squares)]
    steepest = [shape.slopes[0] + sum(weights[:cut]) - sum(weights[cut:]) for cut in range(len(weights) + 1)]
    squared = max(slope * slope for slope in steepest) + sum(slope * slope for slope in shape.slopes[1:])
    return [*((abs(square), zero) for square in shape.squares), (zero, bound), (squared, bound * bound)]
