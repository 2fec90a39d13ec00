"""A document of lecture notes: its structure, what its symbols mean, and the facts in force at each step."""
