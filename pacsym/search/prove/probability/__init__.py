"""Proofs and counter-models for steps about probabilities, expectations, samples and declared classes."""

from pacsym.search.prove.probability.counter_models import has_model, refute
from pacsym.search.prove.probability.numeric import lemmas
from pacsym.search.prove.probability.remarks import remark
from pacsym.search.prove.probability.tactic import prove
from pacsym.search.prove.probability.words import describe

__all__ = ["describe", "has_model", "lemmas", "prove", "refute", "remark"]
