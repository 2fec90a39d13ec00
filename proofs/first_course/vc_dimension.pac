# Shattering and the VC dimension. To show that it is d: shatter one set of d points, and no set of d + 1.

# The VC dimension is the last m at which the growth function is 2^m.
theorem dimension_from_growth
  let H : finite_class
  let m : int
  assume m >= 0
  claim growth(H, m) = 2^m <=> m <= vc(H)

theorem on_the_line
  claim vc(thresholds) = 1
  claim shatters(intervals, [1, 2]) and not shatters(intervals, [1, 2, 3])
  claim vc(intervals) = 2

theorem halfplanes
  # Three points that are not in line take all 8 labelings.
  claim labelings(halfspaces(2), [(0, 0), (1, 0), (0, 1)]) = 8
  # Four points never take all 16: in line, three in line, one inside the others, in convex position.
  claim labelings(halfspaces(2), [(0, 0), (1, 0), (2, 0), (3, 0)]) = 8
  claim labelings(halfspaces(2), [(0, 0), (1, 0), (2, 0), (0, 1)]) = 12
  claim labelings(halfspaces(2), [(0, 0), (3, 0), (0, 3), (1, 1)]) = 14
  claim labelings(halfspaces(2), [(0, 0), (1, 0), (0, 1), (1, 1)]) = 14
  claim vc(halfspaces(2)) = 3

# One set that is not shattered says nothing about the dimension, and not every set of d points is shattered.
erratum any_three_points
  claim shatters(halfspaces(2), [(0, 0), (1, 1), (2, 2)])

theorem shapes_in_the_plane
  claim vc(discs) = 3
  claim vc(rectangles) = 4
  claim vc(triangles) = 7

theorem affine_classifiers
  let n : int
  assume n >= 1
  claim vc(halfspaces(n)) = n + 1

# Networks with one hidden layer on the line can be counted exactly.
theorem small_relu_networks
  claim vc(relu_networks(2)) = 3
  claim vc(relu_networks(3)) = 5

# For W weights in L layers the dimension is O(W*L*log(W)): see `pacsym explain relu_dimension`. That theorem comes
# with no constant, so no number follows from it. For one hidden layer on the line, the constant 1 will do.
theorem relu_networks_within_the_general_bound
  let k : int
  assume k >= 1
  define W = 3*k + 1
  define L = 2
  calc
    vc(relu_networks(k))
      <= k + 2
      <= W*L*log(W)

# Shattering d points takes 2^d members.
theorem finite_classes
  let H : finite_class
  claim vc(H) <= log2(size(H))

# The base matters: all 4 labelings of 2 points have dimension 2, and log(4) is 1.386.
erratum natural_log_is_not_enough
  claim vc(sets([[], [1], [2], [1, 2]])) <= log(size(sets([[], [1], [2], [1, 2]])))
