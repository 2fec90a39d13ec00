# Empirical risk, ERM and the tightest fits, on samples that can be followed by hand.

define line = labelled(Uniform(0, 1), threshold(0.3))
define grid = threshold_grid(10)
define points = [(0.15, -1), (0.35, 1), (0.62, 1), (0.9, 1)]

theorem empirical_risk_counts_errors
  claim empirical_risk(threshold(0.7), points) = 2/4
  claim least_empirical_risk(grid, points) = 0
  claim empirical_risk(erm_by_search(grid, points), points) = 0

# With coin labels the gap can be 0 and ERM exact, and still the risk is 1/2.
erratum a_small_gap_makes_the_risk_small
  define coins = finite([(0, 1, 1/2), (0, 0, 1/2)])
  define tosses = [(0, 1), (0, 0)]
  define h = erm_by_search([threshold(0), threshold(1)], tosses)
  claim risk(h, coins) = empirical_risk(h, tosses) => risk(h, coins) < 1/2

theorem memorising_overfits
  claim empirical_risk(memoriser(draw(line, 100)), draw(line, 100)) = 0
  claim risk(memoriser(draw(line, 100)), line) = 0.7

erratum a_huge_class_always_fits
  claim least_empirical_risk(sets([[], [1]]), [(1, 0), (1, 1)]) = 0

theorem a_realizable_sample_is_fitted
  claim risk(threshold(3/10), line) = 0
  claim sum(least_empirical_risk(grid, draw(line, 20, seed)) for seed in 1..10) = 0

theorem risk_of_a_threshold
  let i : int
  assume 1 <= i <= 10, 0 <= b <= 1
  claim risk(threshold(i/10), labelled(Uniform(0, 1), threshold(b))) = |i/10 - b|

theorem binary_search_finds_a_consistent_threshold
  claim empirical_risk(erm_by_bisection(threshold_grid(1000), draw(line, 50)), draw(line, 50)) = 0

erratum binary_search_copes_with_noise
  claim empirical_risk(erm_by_bisection(grid, [(0.2, 1), (0.7, -1)]), [(0.2, 1), (0.7, -1)]) <= 1

# Why delta: with a target near 1/4, one sample of 8 in ten has no negative point.
theorem a_sample_can_mislead
  assume 0 <= b <= 1
  claim (1 - risk(threshold(-inf), labelled(Uniform(0, 1), threshold(b))))^8 = (1 - b)^8
  claim |(1 - 1/4)^8 - 1/10| < 0.001

# Why eps: both labels are seen, nine thresholds fit, and one of them is wrong most of the time.
theorem consistent_is_not_correct
  claim sum(empirical_risk(threshold(i/10), [(0.05, -1), (0.95, 1)]) for i in 1..9) = 0
  claim risk(threshold(9/10), line) = 0.6

# The tightest fit is consistent and lies inside the target, so its risk is the mass that it leaves out.
theorem the_tightest_rectangle_errs_on_the_difference
  define square = (Uniform(0, 1), Uniform(0, 1))
  define target = rectangle((0.25, 0.75), (0.25, 0.75))
  define S = draw(labelled(square, target), 50)
  define fit = tightest_rectangle(S)
  define area(h) = risk(h, labelled(square, positive_on([])))
  claim empirical_risk(fit, S) = 0
  claim area(intersection(fit, complement(target))) = 0
  claim risk(fit, labelled(square, target)) = area(target) - area(fit)
