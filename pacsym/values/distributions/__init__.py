"""Labelled distributions and single hypotheses. Each module builds on those above it.

closed_forms, comparisons   exact values as a person writes them, and their order
laws, quantiles             the laws on the line
formulas                    risks and densities with symbolic parameters, for the kernel
sign_charts, crossings      which of two weighted densities is the larger, and where
matrices, quadratic_forms   covariances, and the probability that a quadratic in normal values is positive
hypotheses, costs           classifiers, and what their errors cost
mixtures, gaussians         two classes on the line, and in space
multiclass                  more classes
joint, cells                every kind of distribution as it is built, and cut up by hypotheses
questions                   risk, Bayes error, posterior and noise
"""

from pacsym.values.distributions.questions import MEANINGS

__all__ = ["MEANINGS"]
