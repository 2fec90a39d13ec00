"""What a learner may be, and what it may return: a function, a hypothesis or a scikit-learn estimator."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from pacsym.terms.errors import InputError
from pacsym.terms.term import Term
from pacsym.testing.comparison import unboxed


@dataclass(frozen=True)
class Outcome:
    """The verdict on one distribution."""

    chance: Fraction
    fault: str
    message: str
    error: BaseException | None = None


class Raised(Exception):
    """The learner, or the predictor that it returned, raised its cause."""


def can_fit(learner: Any) -> bool:
    return hasattr(learner, "fit") and hasattr(learner, "predict") and not isinstance(learner, type)


def term_of(predictor: Any) -> Term | None:
    term = getattr(predictor, "term", None)
    return term if isinstance(term, Term) else None


class _Constant:
    def __init__(self, label: int) -> None:
        self.label = label

    def predict(self, points: Any) -> list[int]:
        return [self.label] * len(points)


def fitted(estimator: Any, points: Any, labels: Any, seed: int) -> Any:
    """A fitted copy, with `seed` for each `random_state` that is not set.

    Most estimators refuse a sample of one label. They are then taken to predict it everywhere.
    """
    if type(estimator).__module__.startswith("sklearn.") or hasattr(estimator, "__sklearn_clone__"):
        from sklearn.base import clone

        model = clone(estimator)
        unset = [name for name, x in model.get_params().items() if name.split("__")[-1] == "random_state" and x is None]
        model.set_params(**dict.fromkeys(unset, seed))
    else:
        model = deepcopy(estimator)
    try:
        model.fit(points, labels)
    except ValueError as error:
        if len(set(labels.tolist())) != 1 or "class" not in str(error):
            raise
        return _Constant(int(labels[0]))
    return model


def on_pairs(estimator: Any, seed: int) -> Callable[[list[tuple[Any, int]]], Any]:
    """The estimator as a function of a list of pairs (x, y)."""
    import numpy as np

    return lambda sample: fitted(estimator, rows([x for x, _ in sample]), np.array([y for _, y in sample]), seed)


def rows(points: Sequence[Any]) -> Any:
    import numpy as np

    array = np.array(points, float)
    return array[:, None] if array.ndim == 1 else array


def answers(predictor: Any, points: Sequence[Any]) -> list[Any] | None:
    """What a fitted model or a function says of each point. None for anything else."""
    if hasattr(predictor, "predict"):
        return list(predictor.predict(rows(points)))
    return [predictor(x) for x in points] if callable(predictor) else None


def refusal(found: Any) -> InputError:
    return InputError(
        f"the learner returned {found!r}, and must return a function of x, a hypothesis or a fitted model"
    )


def binary_label(answer: Any) -> int:
    answer = unboxed(answer)
    if hasattr(answer, "__len__") or answer not in (1, 0, -1):
        raise InputError(f"the learner predicted {answer!r}, and a label must be 1 or True, or else -1, 0 or False")
    return 1 if answer == 1 else -1
