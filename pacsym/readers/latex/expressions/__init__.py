"""What is printed, to the tree of what it says: operators with their reach, calls, indices and bound names."""
