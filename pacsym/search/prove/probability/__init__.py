"""Proofs and counter-models for steps about probabilities, expectations, samples and declared classes."""
