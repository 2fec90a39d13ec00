# The growth function: the most labelings that a class gives any m points.

# There is always one labeling, and never more than all of them.
theorem growth_is_between_one_and_all
  let H : class
  let m : int
  assume m >= 0
  claim 1 <= growth(H, m) <= 2^m

# A threshold falls into one of the m + 1 gaps that m points leave.
theorem growth_of_thresholds
  let m : int
  assume m >= 0
  claim growth(thresholds, m) = m + 1

# An interval holds no point, one point, or everything between two of them.
theorem growth_of_intervals
  let m : int
  assume m >= 0
  calc
    growth(intervals, m)
      = binomial(m, 0) + binomial(m, 1) + binomial(m, 2)
      = 1 + m + m*(m - 1)/2
  claim growth(intervals, 4) = 11
  claim binomial(7, 3) = factorial(7)/(factorial(3)*factorial(4))

# The labeling with no positive point is easily forgotten.
erratum intervals_without_the_empty_one
  let m : int
  assume m >= 1
  claim growth(intervals, m) = m + binomial(m, 2)

theorem growth_of_halfplanes
  let m : int
  assume m >= 1
  claim growth(halfspaces(2), m) = m^2 - m + 2

# Rectangles have no closed form; these are counted over all orders of the points.
theorem growth_of_rectangles
  claim growth(rectangles, 5) = 28
  claim growth(rectangles, 7) = 77

# Sauer's bound: a finite VC dimension makes the growth polynomial.
theorem sauer_for_any_class
  let H : finite_class
  let m, d : int
  assume vc(H) <= d, 1 <= d <= m
  claim growth(H, m) <= sum(binomial(m, i) for i in 0..d)
  claim growth(H, m) <= (e*m/d)^d

theorem sauer_for_rectangles
  let m : int
  assume m >= 4
  claim growth(rectangles, m) <= sum(binomial(m, i) for i in 0..4)
  claim growth(rectangles, m) <= (e*m/4)^4

# The growth is of the order of m^d, but not at most m^d.
erratum growth_is_not_at_most_the_power
  let m : int
  assume m >= 1
  claim growth(thresholds, m) <= m^vc(thresholds)

# For an infinite class, growth(H, 2*m) takes the place of the size. The bound is printed with an unknown constant c,
# and the sample size depends on it.
theorem the_constant_is_needed
  claim sample_size(growth_bound, d=3, c=2, eps=0.1, delta=0.05) > 2*sample_size(growth_bound, d=3, c=1, eps=0.1, delta=0.05)

# If every set is shattered, no m meets that bound. This does not show that the class cannot be learnt.
theorem full_growth_meets_no_bound
  let m : int
  assume m >= 1, 0 < eps <= c, 0 < delta < 1
  claim m < c/eps*(log(2^(2*m)) + log(1/delta))
