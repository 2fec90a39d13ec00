"""A growth function beside its bounds, and the labelings of a set of points."""

from math import ceil, comb
from textwrap import shorten

from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from pacsym.reports.plots.style import ALERT, MUTED, NEGATIVE, PALETTE, POSITIVE, figure
from pacsym.terms.errors import InputError
from pacsym.terms.printing import show
from pacsym.terms.term import Term, call
from pacsym.values.evaluator import Evaluator
from pacsym.values.partial import Unsettled

MAX_UP_TO, MAX_POINTS = 200, 7


def _title(klass: Term) -> str:
    return shorten(show(klass), 60, placeholder=" ...").replace("$", r"\$")


def _between(evaluator: Evaluator, question: Term) -> tuple[int, int]:
    try:
        value = int(evaluator.value(question, {}))
    except Unsettled as bounds:
        assert isinstance(bounds.partial.lower, int) and isinstance(bounds.partial.upper, int)
        return bounds.partial.lower, bounds.partial.upper
    return value, value


def growth(klass: Term, up_to: int | None) -> Figure:
    """Where only bounds on the growth function are known, the range between them is drawn."""
    evaluator = Evaluator()
    least, d = _between(evaluator, call("vc", klass))
    up_to = min(max(10, 2 * least + 2), MAX_UP_TO) if up_to is None else up_to
    if not 1 <= up_to <= MAX_UP_TO:
        raise InputError(f"--up-to {up_to} must be from 1 to {MAX_UP_TO}")
    sizes = range(up_to + 1)
    counts = {m: _between(evaluator, call("growth", klass, m)) for m in sizes}
    picture = figure()
    axes = picture.subplots()
    axes.plot(sizes, [2.0**m for m in sizes], color=MUTED, linestyle=":", label="$2^m$")
    sauer = [float(sum(comb(m, i) for i in range(min(m, d) + 1))) for m in sizes]
    axes.plot(sizes, sauer, color=PALETTE[1], linewidth=2.5, label=f"Sauer's bound, d = {d}")
    known = {m: float(low) for m, (low, high) in counts.items() if low == high}
    marks = 5 if up_to <= 40 else 2
    axes.plot(list(known), list(known.values()), "o", color=PALETTE[0], markersize=marks, label="growth function")
    if unknown := [m for m in sizes if m not in known]:
        lows, highs = ([float(counts[m][end]) for m in unknown] for end in (0, 1))
        axes.vlines(unknown, lows, highs, color=PALETTE[4], linewidth=3, label="growth function, within these bounds")
    axes.set_yscale("log", base=2)
    axes.set_ylim(0.8, min(2.0**up_to * 1.3, max(sauer[-1] * 16, sauer[-1] ** 1.3)))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    dimension = f"VC dimension {d}" if least == d else f"VC dimension from {least} to {d}"
    axes.set(xlabel="number of points, m", ylabel="labelings", title=f"{_title(klass)}: {dimension}")
    axes.grid(alpha=0.25)
    axes.legend(loc="lower right")
    return picture


def labelings(klass: Term, points: Term) -> Figure:
    """One panel for each way to label the points, in order of the number of positives."""
    evaluator, question = Evaluator(), call("labelings", klass, points)
    if not 1 <= len(points.args) <= MAX_POINTS:
        raise InputError(f"the labelings of 1 to {MAX_POINTS} points can be drawn, not of {len(points.args)}")
    evaluator.value(question, {})
    found = evaluator.findings[question].witness
    m = len(found.points)
    planar = all(isinstance(point, tuple) and len(point) == 2 for point in found.points)
    on_line = not any(isinstance(point, tuple | str) for point in found.points)
    # Other points have no place in the plane, so they stand in a row in their order.
    places = found.points if planar else [(point if on_line else i, 0) for i, point in enumerate(found.points)]
    xs, ys = ([place[axis] - min(other[axis] for other in places) for place in places] for axis in (0, 1))
    span = max(*xs, *ys) or 1
    xs, ys = ([float((2 * value - max(axis)) / (2 * span)) for value in axis] for axis in (xs, ys))
    columns = 1 << ceil(m / 2) if planar else min(1 << m, 4 if m < 6 else 8)
    rows, height = (1 << m) // columns, 1 if planar else 0.35
    side = min(1.5, 13 / columns)
    picture = figure(max(5.5, columns * side), rows * side * height + 1)
    axes = picture.subplots()
    for position, mask in enumerate(sorted(range(1 << m), key=lambda mask: (mask.bit_count(), mask))):
        x, y, possible = position % columns, -(position // columns) * height, mask in found.masks
        edge, fill = ("#BBBBBB", "none") if possible else (ALERT, ALERT + "22")
        corner, wide, tall = (x - 0.47, y - height / 2 + 0.03), 0.94, height - 0.06
        axes.add_patch(Rectangle(corner, wide, tall, edgecolor=edge, facecolor=fill, linewidth=1 if possible else 2))
        for label, colour, marker in ((1, POSITIVE, "P"), (0, NEGATIVE, "o")):
            at = [(x + 0.68 * xs[i], y + 0.68 * ys[i]) for i in range(m) if mask >> i & 1 == label]
            axes.scatter([a for a, _ in at], [b for _, b in at], s=40 * side, color=colour, marker=marker, zorder=3)
    axes.set(aspect="equal", xlim=(-0.5, columns - 0.5), ylim=((0.5 - rows) * height, height / 2))
    axes.set_axis_off()
    axes.set_title(f"{_title(klass)}: {found.count} of {1 << m} labelings")
    keys = [
        Line2D([], [], color=POSITIVE, marker="P", linestyle="", markersize=8, label="positive"),
        Line2D([], [], color=NEGATIVE, marker="o", linestyle="", markersize=8, label="negative"),
        Rectangle((0, 0), 1, 1, edgecolor=ALERT, facecolor=ALERT + "22", linewidth=2, label="impossible"),
    ]
    picture.legend(handles=keys, loc="outside lower center", ncols=3, frameon=False)
    return picture
