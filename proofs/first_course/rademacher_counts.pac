# Rademacher complexity and covering numbers, counted exactly.
# The empirical complexity is E sup (1/m) sum sigma_i g(z_i), over fair signs sigma_i.

# The definition, written out for two functions on two points: g = (1, 0) and g = (-1, 3).
theorem the_definition
  define best(s, t) = max(s, -s + 3*t)/2
  claim rademacher(real_valued([[1, 0], [-1, 3]])) = (best(1, 1) + best(1, -1) + best(-1, 1) + best(-1, -1))/4

# A class that shatters the points follows every noise; a single function follows none.
theorem the_two_extremes
  claim rademacher(halfspaces(2), [(0, 0), (1, 0), (0, 1)]) = 1
  claim rademacher(sets([[1, 3]]), [1, 2, 3]) = 0
  claim rademacher(thresholds, [1, 2, 3, 4]) = 19/32

# Without the factor 1/m, the class of all sign patterns on 3 points would have complexity 3.
erratum without_the_average
  claim 3*rademacher(signed_intervals, [1, 2, 3]) = 1

# Holding every sign pattern gives 1 only if |g| <= 1. With twice each pattern added, it is 2.
erratum every_pattern_but_larger_values
  claim rademacher(real_valued([[1, 1], [1, -1], [-1, 1], [-1, -1], [2, 2], [2, -2], [-2, 2], [-2, -2]])) = 1

# The 0-1 loss is (1 - y*h(x))/2, so whatever the labels, the loss class has half the complexity.
theorem the_loss_class
  claim rademacher(losses(intervals), [(1, 1), (2, -1), (3, 1), (4, 1)]) = rademacher(intervals, [1, 2, 3, 4])/2

# The Rademacher complexity itself is the mean over samples. Half of the samples of two from {1, 2} repeat a point.
theorem the_mean_over_samples
  calc
    expected_rademacher(thresholds, [(1, 1/2), (2, 1/2)], 2)
      = (rademacher(thresholds, [1, 1]) + rademacher(thresholds, [1, 2]))/2
      = 5/8

# A cover has a member close to every member. A packing that cannot be extended is a cover, and two members of a
# packing at distance 2r cannot share a centre.
theorem covers_and_packings
  define S = [1, 2, 3, 4, 5, 6]
  claim covering(intervals, S, 0) = labelings(intervals, S)
  claim covering(intervals, S, 1/6) = 6
  claim packing(intervals, S, 2/6) <= covering(intervals, S, 1/6) <= packing(intervals, S, 1/6)
