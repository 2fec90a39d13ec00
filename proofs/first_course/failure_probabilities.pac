# The truth beside the bounds: exact probabilities that a learner fails.

define line = labelled(Uniform(0, 1), threshold(0.3))
define square(a, b) = labelled((Uniform(0, 1), Uniform(0, 1)), rectangle((a, b), (a, b)))

# The chance that the best of n coin tossers makes at most k errors in 10 days. Only the second record is unlikely.
theorem analysts
  define luck(n, k) = 1 - (1 - binomial_cdf(k, 10, 1/2))^n
  claim luck(2, 5) = 224895/262144
  claim luck(5, 1) = 59187793666331/1125899906842624
  claim luck(1005, 0) = 1 - (1 - 1/1024)^1005
  claim |luck(1005, 0) - 0.6254| < 0.00005
  claim luck(5, 1) < 0.053 < min(luck(2, 5), luck(1005, 0))

theorem samples_with_one_label
  define negative = risk(threshold(-inf), line)
  claim (1 - negative)^8 = 5764801/100000000
  claim (1 - negative)^8 + negative^8 = 2885681/50000000

theorem tightest_fits
  claim failure_probability(tightest_fit, line, m=20, eps=0.1) = 0.9^20
  define band = labelled(Uniform(0, 1), interval(0.25, 0.75))
  claim failure_probability(tightest_fit, band, m=20, eps=0.1) = 0.9^20 + 20*0.1*0.9^19
  claim |failure_probability(tightest_fit, square(0.25, 0.75), m=50, eps=0.1) - 0.189699676976851541917623741280| < 1e-30
  claim |failure_probability(tightest_fit, square(0.1, 0.9), m=176, eps=0.05) - 0.0207498146406397192744703331271| < 1e-31

theorem the_rectangle_bound_asks_for_more_than_is_needed
  claim sample_size(rectangle_bound, eps=0.1, delta=0.05) = 176
  claim true_sample_size(tightest_fit, square(0.25, 0.75), eps=0.1, delta=0.05) < 176/2

theorem erm_on_a_grid
  claim failure_probability(threshold_grid(10), line, m=8, eps=0.1) = 2*0.8^8 - 0.6^8
  claim failure_probability(threshold_grid(10), line, m=8, eps=0.1, event="risk >= eps") = 2*0.9^8 - 0.8^8

# A bound gives a sample size that suffices, not the least one.
erratum a_bound_is_the_sample_complexity
  claim true_sample_size(threshold_grid(10), line, eps=0.1, delta=0.1) = sample_size(consistent_bound, size=10, eps=0.1, delta=0.1)

# The bound asks for 691.
theorem the_true_sample_size
  claim 2*0.98^147 - 0.96^147 > 0.1 >= 2*0.98^148 - 0.96^148
  claim true_sample_size(threshold_grid(100), line, eps=0.01, delta=0.1) = 148

theorem erm_over_every_labeling
  define all = sets([[], [1], [2], [3], [1, 2], [1, 3], [2, 3], [1, 2, 3]])
  define table = finite([(1, 1, 1/2), (2, 0, 1/3), (3, 1, 1/6)])
  claim failure_probability(all, table, m=5, eps=1/4) = (1/2)^5 + (2/3)^5 - (1/6)^5

theorem erm_with_noise
  define rules = [threshold(0), threshold(1), threshold(2), threshold(3)]
  define table = finite([(0, 1, 1/15), (0, 0, 4/15), (1, 1, 1/5), (1, 0, 2/15), (2, 1, 3/10), (2, 0, 1/30)])
  claim failure_probability(rules, table, m=6, eps=1/10, event="excess > eps") = 1624207/5062500
