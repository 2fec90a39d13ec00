"""The search for series, integrals on the line, limits, derivatives, explicit suprema and means under named laws.

`values.py` finds the value of such a term, or that it has none. `tactic.py` takes the values to a goal, and leaves the
terms that have no closed form to `comparisons.py` and `estimates.py`.
"""
