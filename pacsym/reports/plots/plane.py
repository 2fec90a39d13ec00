"""A distribution in the plane, with a classifier's regions and the mass that it gets wrong."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from matplotlib.figure import Figure

from pacsym.reports.plots.floats import blends, log_densities, margin, mean_and_covariance, place, window
from pacsym.reports.plots.scenes import Scene
from pacsym.reports.plots.style import ALERT, MUTED, figure
from pacsym.values.distributions.joint import Labelled

POINTS = 400  # along each side
SHAPE = 1.4  # width over height


def draw(scene: Scene) -> Figure:
    distribution, ranges = scene.distribution, []
    for axis in (0, 1):
        parts = [distribution.axes[axis]] if isinstance(distribution, Labelled) else blends(distribution)
        ends = [end for blend in parts for _, law in blend for end in window(law, axis)]
        ranges.append(((min(ends) + max(ends)) / 2, (max(ends) - min(ends)) * 0.54))
    (x, wide), (y, tall) = ranges
    to_scale = 1 / 3 < wide / tall < 3  # otherwise one coordinate would be lost
    if to_scale:
        wide, tall = max(wide, tall * SHAPE), max(tall, wide / SHAPE)
    sides = [np.linspace(x - wide, x + wide, POINTS), np.linspace(y - tall, y + tall, POINTS)]
    grid = np.meshgrid(*sides)
    logs = log_densities(distribution, grid)
    if len(logs) == 2:
        with np.errstate(divide="ignore"):
            logs += np.log([place(scene.costs.false_negative), place(scene.costs.false_positive)])[:, None, None]
    if scene.hypothesis is None:
        leads = _leads(logs)
    else:
        leads = margin(scene.hypothesis, grid) * np.array([1, -1])[:, None, None]
    picture = figure(7, 6)
    axes = picture.subplots()
    for index, lead in enumerate(leads):
        if lead.max() > 0:
            axes.contourf(*grid, lead, [0, lead.max()], colors=[to_rgba(scene.colour(index), 0.1)])
        _outline(axes, scene, index)
    wrong = np.exp(np.where(np.arange(len(logs))[:, None, None] == leads.argmax(axis=0), -np.inf, logs)).sum(axis=0)
    shades = LinearSegmentedColormap.from_list("errors", [to_rgba(ALERT, 0), to_rgba(ALERT, 0.8)])
    extent = (sides[0][0], sides[0][-1], sides[1][0], sides[1][-1])
    axes.imshow(wrong, cmap=shades, vmin=0, vmax=wrong.max() or 1, extent=extent, origin="lower", zorder=1.5)
    axes.fill([], [], color=ALERT, alpha=0.5, linewidth=0, label=scene.error)
    _boundary(axes, grid, leads, "black", "-", scene.boundary)
    if not scene.is_bayes and not isinstance(distribution, Labelled):
        _boundary(axes, grid, _leads(logs), MUTED, ":", "Bayes boundary")
    axes.set(xlim=extent[:2], ylim=extent[2:], xlabel="x₁", ylabel="x₂", aspect="equal" if to_scale else "auto")
    scene.caption(picture, axes)
    return picture


def _leads(logs: np.ndarray) -> np.ndarray:
    """By how much each label is likelier than every other."""
    logs = np.maximum(logs, -1e300)
    return np.array([own - np.delete(logs, k, axis=0).max(axis=0, initial=-2e300) for k, own in enumerate(logs)])


def _outline(axes: Axes, scene: Scene, index: int) -> None:
    """The mean of each normal law, and its ellipses at one and two standard deviations; or else the target."""
    style = {"color": scene.colour(index), "linestyle": scene.dashes(index)}
    if isinstance(scene.distribution, Labelled):
        axes.fill([], [], color=scene.colour(index), alpha=0.2, linewidth=0, label=f"predicts {scene.name(index)}")
        return
    axes.plot([], [], label=f"y = {scene.name(index)}", **style)
    angles = np.linspace(0, 2 * np.pi, 200)
    for _, law in blends(scene.distribution)[index]:
        mean, covariance = mean_and_covariance(law)
        values, vectors = np.linalg.eigh(covariance)
        ring = vectors * np.sqrt(np.maximum(values, 0)) @ np.array([np.cos(angles), np.sin(angles)])
        for distance in (1, 2):
            axes.plot(*(mean[:, None] + distance * ring), linewidth=2 / distance, **style)
        axes.plot(*mean, marker="+", color=scene.colour(index))


def _boundary(axes: Axes, grid: tuple[np.ndarray, ...], leads: np.ndarray, colour: str, dashes: str, name: str) -> None:
    crossing = [lead for lead in leads[:-1] if lead.min() < 0 < lead.max()]
    for lead in crossing:
        axes.contour(*grid, lead, [0], colors=colour, linestyles=dashes, linewidths=1.2)
    if crossing:
        axes.plot([], [], color=colour, linestyle=dashes, linewidth=1.2, label=name)
