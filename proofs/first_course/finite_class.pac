# A finite class and a consistent learner: the algebra.
#
# The class has n members. A hypothesis is bad when its risk R is above eps. The learner fails only if a bad
# hypothesis gets all m draws right, and we want the chance of that to be at most delta.

let m, n : int
assume m >= 1, n >= 1, 0 < eps < 1, 0 < delta < 1

# A hypothesis gets one draw right with probability 1 - R, and the draws are independent.
theorem one_bad_hypothesis_survives
  assume eps < R <= 1
  claim (1 - R)^m <= (1 - eps)^m

# Its chance of an error on one draw is above eps, not equal to it.
erratum survival_is_not_an_equality
  assume eps < R <= 1
  claim (1 - R)^m = (1 - eps)^m

# The union bound adds this up over the bad hypotheses. We do not know how many there are, so we count all n.
theorem some_bad_hypothesis_survives
  let bad : int
  assume 0 <= bad <= n
  claim 1 - eps <= exp(-eps)
  calc
    bad*(1 - eps)^m
      <= n*(1 - eps)^m
      <= n*exp(-m*eps)

# Every rearrangement of "that is at most delta" is an equivalence.
theorem consistent_rearranged
  calc
    n*exp(-m*eps) <= delta
      <=> log(n) - m*eps <= log(delta)
      <=> m >= (log(n) + log(1/delta))/eps
      <=> eps >= log(n/delta)/m

theorem consistent_solved
  solve n*exp(-m*eps) <= delta for m
  solve n*exp(-m*eps) <= delta for eps
  solve m >= (log(n) + log(1/delta))/eps for delta
  # Without the step to exp. Here log(1 - eps) is negative, so the inequality turns.
  solve n*(1 - eps)^m <= delta for m

theorem consistent_sample_size
  assume m >= log(n/delta)/eps
  calc
    n*(1 - eps)^m
      <= n*exp(-m*eps)
      <= delta

# More confidence costs more samples, not fewer.
erratum delta_belongs_below_the_line
  claim m >= log(n*delta)/eps => n*exp(-m*eps) <= delta

# The opposite of "risk <= eps" is "risk > eps". Under a finite class the case "risk = eps" can carry much of the
# probability: here, with ten thresholds, a target at 0.3 and 8 draws.
theorem strict_and_weak_failure
  define H = threshold_grid(10)
  define D = labelled(Uniform(0, 1), threshold(0.3))
  claim 0.3187 < failure_probability(H, D, m=8, eps=0.1) < 0.3188
  claim 0.6931 < failure_probability(H, D, m=8, eps=0.1, event="risk >= eps") < 0.6932

erratum the_complement_is_not_weak
  define H = threshold_grid(10)
  define D = labelled(Uniform(0, 1), threshold(0.3))
  claim 1 - failure_probability(H, D, m=8, eps=0.1) = 1 - failure_probability(H, D, m=8, eps=0.1, event="risk >= eps")

# A hundred hypotheses, 1% risk and 90% confidence. The step to exp costs three samples.
theorem a_hundred_hypotheses
  claim 690.77 < (log(100) + log(1/0.1))/0.01 < 690.78
  claim sample_size(consistent_bound, size=100, eps=0.01, delta=0.1) = 691
  claim sample_size(consistent_exact_bound, size=100, eps=0.01, delta=0.1) = 688
  claim sample_size(consistent_bound, size=10, eps=0.01, delta=0.1) = 461

# Trees that test two of 100 bits, 5% risk and 99% confidence. The size enters only through its logarithm.
theorem trees_on_two_bits
  claim 16*binomial(100, 2) = 79200
  claim 317.69 < log(79200/0.01)/0.05 < 317.71
  claim sample_size(consistent_bound, size=16*binomial(100, 2), eps=0.05, delta=0.01) = 318
