"""Looks for counterexamples, and for repairs of what they break."""
