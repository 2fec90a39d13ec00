"""Finds certificates, counterexamples, inversions and closed forms. Not trusted."""
