"""Lecture notes: their structure, what their formulas mean, the facts in force and the doubts."""
