"""Looks for proofs."""
