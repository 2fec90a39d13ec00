# How many decision trees of depth 2 are there on n bits? The bound for a consistent learner needs all of them.

# By the number of bits that the function depends on: none, one, two or three.
theorem trees_of_depth_two
  let n : int
  assume n >= 1
  claim size(decision_trees(n, 2)) = 2 + 2*n + 10*binomial(n, 2) + 24*binomial(n, 3)

# Choosing two bits and four leaves misses the trees whose two children test different bits.
erratum two_bits_and_four_leaves
  claim size(decision_trees(3, 2)) <= 16*binomial(3, 2)

theorem sample_size_for_trees
  claim size(decision_trees(3, 2)) = 62
  claim size(decision_trees(100, 2)) = 3930502
  claim sample_size(consistent_bound, size=size(decision_trees(100, 2)), eps=0.05, delta=0.01) = 396
  # The short count gives too few samples.
  claim sample_size(consistent_bound, size=16*binomial(100, 2), eps=0.05, delta=0.01) = 318
