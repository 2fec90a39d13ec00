"""The weighted densities of a distribution, with a classifier's boundaries and the mass that it gets wrong."""

from itertools import pairwise

import numpy as np
from flint import arb
from matplotlib.figure import Figure

from pacsym.reports.plots import plane
from pacsym.reports.plots.floats import blends, log_densities, margin, place, window
from pacsym.reports.plots.scenes import Scene
from pacsym.reports.plots.style import ALERT, MUTED, figure
from pacsym.terms.errors import InputError
from pacsym.terms.printing import show
from pacsym.terms.term import Term, call
from pacsym.values.digits import rounded, text
from pacsym.values.distributions.costs import read_costs
from pacsym.values.distributions.gaussians import Gaussians
from pacsym.values.distributions.hypotheses import written
from pacsym.values.distributions.joint import Labelled, Table
from pacsym.values.distributions.multiclass import Multiclass, MulticlassTable
from pacsym.values.evaluator import Evaluator, OutOfReach

POINTS = 400  # for each component, so that a narrow one is not missed
MAX_BARS = 200
MAX_LABELS = 20


def draw(distribution: Term, classifier: Term | None = None, costs: tuple[Term, ...] = ()) -> Figure:
    """By default, the Bayes classifier. The curves are drawn from floats; the risk in the legend is certified.

    `costs` are keyword arguments.
    """
    evaluator = Evaluator()
    found = evaluator.refine(lambda: evaluator.value(distribution, {}))
    if found.dimension > 2:
        raise InputError(f"D has {found.dimension} dimensions, and a picture takes at most 2")
    rule = call("bayes_classifier", distribution, *costs) if classifier is None else classifier
    question = call("expected_cost" if costs else "risk", rule, distribution, *costs)
    name = f"{'Bayes ' * (classifier is None)}{'cost' if costs else 'error' if classifier is None else 'risk'}"
    try:
        risk = evaluator.refine(lambda: rounded(evaluator.value(question, {}), 4))
        error = f"{name} {'=' if risk.lower == risk.upper else '≈'} {text(risk.nearest)}"
    except OutOfReach:
        error = f"{name} (no certified value)"
    by_floats = classifier is None and isinstance(found, Gaussians | Multiclass)
    hypothesis = None if by_floats else evaluator.refine(lambda: evaluator.value(rule, {}))
    prices = evaluator.refine(lambda: read_costs(evaluator, question))
    scene = Scene(found, hypothesis, classifier is None, prices, error)
    if len(scene.labels) > MAX_LABELS:
        raise InputError(f"D has {len(scene.labels)} labels, and a picture takes at most {MAX_LABELS}")
    if isinstance(found, Table | MulticlassTable):
        return _bars(scene)
    return _line(scene) if found.dimension == 1 else plane.draw(scene)


def _prices(scene: Scene) -> np.ndarray:
    """Of missing each label."""
    both = [place(scene.costs.false_negative), place(scene.costs.false_positive)]
    return np.array(both if len(scene.labels) == 2 else [1.0] * len(scene.labels))[:, None]


def _regions(scene: Scene, low: float, high: float) -> tuple[list[float], list[int]]:
    """The edges from low to high, and the place among the labels of what is predicted between each two."""
    if scene.hypothesis is None:
        evaluator = Evaluator()
        labels, changes = evaluator.refine(lambda: scene.distribution.decisions(evaluator))
        cuts = [place(cut) for cut, _ in changes]
    else:
        cuts = [place(end) for box in scene.hypothesis.boxes() for end in box[0]]
    edges = sorted({low, high, *(x for x in cuts if low < x < high)})
    centres = np.array([(a + b) / 2 for a, b in pairwise(edges)])
    if scene.hypothesis is None:
        return edges, [labels[k] for k in np.searchsorted(cuts, centres)]
    return edges, [int(side < 0) for side in margin(scene.hypothesis, [centres])]


def _line(scene: Scene) -> Figure:
    laws = [law for blend in blends(scene.distribution) for _, law in blend]
    windows = [window(law) for law in laws]
    low, high = min(a for a, _ in windows), max(b for _, b in windows)
    low, high = low - (high - low) / 25, high + (high - low) / 25
    edges, chosen = _regions(scene, low, high)
    # Points just to each side of an edge make a jump upright.
    jumps = [end for ends in windows for end in ends]
    if isinstance(scene.distribution, Labelled):
        jumps += [x for box in scene.distribution.target.boxes() for x in map(place, box[0]) if low < x < high]
    steps = [np.array([*edges, *jumps]) + shift * (high - low) for shift in (-1e-7, 1e-7)]
    xs = np.unique(np.concatenate([*(np.linspace(a, b, POINTS)[1:-1] for a, b in [*windows, (low, high)]), *steps]))
    curves = np.exp(log_densities(scene.distribution, [xs])) * _prices(scene)
    picture = figure()
    axes = picture.subplots()
    for index, ys in enumerate(curves):
        axes.plot(xs, ys, color=scene.colour(index), linestyle=scene.dashes(index), label=f"y = {scene.name(index)}")
    right = np.arange(len(curves))[:, None] == np.array(chosen)[np.searchsorted(edges[1:-1], xs)]
    axes.fill_between(xs, np.where(right, 0, curves).sum(axis=0), color=ALERT, alpha=0.35, lw=0, label=scene.error)
    cuts = [x for x, (before, after) in zip(edges[1:], pairwise(chosen), strict=False) if before != after]
    if cuts:
        where = ", ".join(f"{x:.4g}" for x in cuts) if len(cuts) <= 4 else f"{len(cuts)} points"
        title = f"{scene.boundary}: {where}"
        axes.vlines(cuts, 0, 1, transform=axes.get_xaxis_transform(), color=MUTED, linestyle=":", label=title)
    for (a, b), index in zip(pairwise(edges), chosen, strict=True):
        axes.axvspan(a, b, 0.975, 1, color=scene.colour(index), linewidth=0)
        if b - a > (high - low) / 8:
            words = f"predicts {scene.name(index)}"
            note = axes.text((a + b) / 2, 0.96, words, transform=axes.get_xaxis_transform(), ha="center", va="top")
            note.set(size=9, bbox={"facecolor": "white", "linewidth": 0, "pad": 1.5})
    # An unbounded density must not flatten the rest.
    away = np.full(len(xs), True)
    for law, (a, b) in zip(laws, windows, strict=True):
        if (law.op == "Beta" and min(map(place, law.args)) < 1) or (law.op == "Gamma" and place(law.args[0]) < 1):
            away &= np.minimum(abs(xs - a), abs(xs - b)) > (b - a) / (100 if law.op == "Beta" else 25)
    top = max(curves[:, away].max(), np.where(right, 0, curves).sum(axis=0)[away].max())
    axes.set(xlim=(low, high), ylim=(0, 1.2 * top or 1), xlabel="x", ylabel=f"{scene.weighting}prior × density")
    scene.caption(picture, axes)
    return picture


def _bars(scene: Scene) -> Figure:
    """A bar for each point of a table, with the labels that are not predicted there hatched."""
    points, evaluator, hypothesis = list(scene.distribution.masses), Evaluator(), scene.hypothesis
    if len(points) > MAX_BARS:
        raise InputError(f"D has {len(points):,} points, and a picture takes at most {MAX_BARS}")
    assert hypothesis is not None
    predicted = np.array(evaluator.refine(lambda: hypothesis.predictions(evaluator, points)))
    heights = np.array([[float(arb(p)) for p in row] for row in scene.distribution.masses.values()]).T * _prices(scene)
    picture = figure()
    axes = picture.subplots()
    places, floors = np.arange(len(points)), heights.cumsum(axis=0) - heights
    for index, label in enumerate(scene.labels):
        axes.bar(
            places, heights[index], 0.7, floors[index], color=scene.colour(index), label=f"y = {scene.name(index)}"
        )
        lost = (predicted != label) & (heights[index] > 0)
        axes.bar(places[lost], heights[index][lost], 0.7, floors[index][lost], fill=False, hatch="///", linewidth=0)
    axes.fill([], [], fill=False, hatch="///", linewidth=0, label=scene.error)
    shown = slice(None, None, 1 + len(points) // 25)
    names = [show(written(point)) for point in points[shown]]
    axes.set_xticks(places[shown], names, rotation=90 if sum(map(len, names)) > 70 else 0)
    axes.set(xlabel="x", ylabel=f"{scene.weighting}probability", ylim=(0, 1.1 * heights.sum(axis=0).max() or 1))
    scene.caption(picture, axes)
    return picture
