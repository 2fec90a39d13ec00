"""What a picture of a distribution says, whatever its shape."""

import textwrap
from dataclasses import dataclass
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pacsym.reports.plots.style import NEGATIVE, PALETTE, POSITIVE
from pacsym.terms.printing import show
from pacsym.values.distributions.costs import EVEN, Costs
from pacsym.values.distributions.hypotheses import Hypothesis
from pacsym.values.distributions.multiclass import Multiclass, MulticlassTable

_DASHES = ("-", "--", "-.", (0, (1, 1)))


@dataclass(frozen=True)
class Scene:
    """`hypothesis` is None for a Bayes classifier that is only drawn from floats. `error` captions the shading."""

    distribution: Any
    hypothesis: Hypothesis | None
    is_bayes: bool
    costs: Costs
    error: str

    @property
    def labels(self) -> list[int]:
        many = isinstance(self.distribution, Multiclass | MulticlassTable)
        return list(self.distribution.labels) if many else [1, -1]

    def name(self, index: int) -> str:
        return ("+1", "−1")[index] if self.labels == [1, -1] else str(self.labels[index]).replace("-", "−")

    def colour(self, index: int) -> str:
        """The last colour of the palette is kept for errors."""
        return (POSITIVE, NEGATIVE)[index] if self.labels == [1, -1] else PALETTE[index % (len(PALETTE) - 1)]

    def dashes(self, index: int) -> Any:
        return _DASHES[index % len(_DASHES)]

    @property
    def boundary(self) -> str:
        return "Bayes boundary" if self.is_bayes else "boundary"

    @property
    def weighting(self) -> str:
        return "" if self.costs == EVEN else "cost × "

    def caption(self, picture: Figure, axes: Axes) -> None:
        title = ", ".join(map(show, (self.distribution.term, *self.costs.keywords)))
        axes.set_title(textwrap.fill(textwrap.shorten(title, 160), 85), size=10)
        count = len(axes.get_legend_handles_labels()[1])
        columns = 4 if count <= 4 else 3 if count <= 6 else 5
        picture.legend(loc="outside lower center", ncols=columns, frameon=False, fontsize=9, columnspacing=1.2)
