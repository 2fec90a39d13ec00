"""The named classes."""

from collections.abc import Callable

from pacsym.counting import cube, linear
from pacsym.counting.boxes import Boxes
from pacsym.counting.classes import HypothesisClass
from pacsym.counting.line import on_the_line
from pacsym.counting.polygons import Polygons
from pacsym.counting.stumps import RealStumps

_ON_THE_LINE = ("thresholds", "signed_thresholds", "intervals", "signed_intervals", "unions_of_intervals")
MAKERS: dict[str, Callable[[str, tuple[int, ...]], HypothesisClass]] = {
    **dict.fromkeys((*_ON_THE_LINE, "relu_networks"), on_the_line),
    "halfspaces": linear.Halfspaces,
    "homogeneous_halfspaces": linear.HomogeneousHalfspaces,
    "balls": linear.Balls,
    "boxes": Boxes,
    "real_stumps": RealStumps,
    "polygons": Polygons,
    "conjunctions": cube.Conjunctions,
    "monotone_conjunctions": cube.Conjunctions,
    "parities": cube.Parities,
    "stumps": cube.DecisionTrees,
    "decision_lists": cube.DecisionLists,
    "decision_trees": cube.DecisionTrees,
    "linear_threshold_functions": cube.ThresholdFunctions,
}
