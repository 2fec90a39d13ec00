"""Finite models of the declarations, in which every probability and expectation is a finite sum."""

from pacsym.values.models.model import Model

__all__ = ["Model"]
