"""How an explicit term behaves as a variable grows. This is trusted: limits and convergence rest on it."""
