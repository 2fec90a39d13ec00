# A finite class with no consistent member: the algebra.
#
# The class has n members. R is a risk, and r the empirical risk of the same hypothesis on m draws.

let m, n : int
assume m >= 1, n >= 1, 0 < eps < 1, 0 < delta < 1

# If every empirical risk is within eps/2 of its risk, ERM is within eps of the best member of the class.
theorem erm_is_nearly_best
  assume |r_erm - R_erm| <= eps/2, |r_best - R_best| <= eps/2
  assume r_erm <= r_best
  calc
    R_erm
      <= r_erm + eps/2
      <= r_best + eps/2
      <= R_best + eps

# The deviation is paid twice, so it must be halved.
erratum a_deviation_of_eps_is_too_much
  assume |r_erm - R_erm| <= eps, |r_best - R_best| <= eps
  assume r_erm <= r_best
  claim R_erm <= R_best + eps

# Hoeffding's inequality gives 2*exp(-2*m*t^2) for one hypothesis and a deviation t. Add up n of them at t = eps/2.
theorem hoeffding_for_each_member
  claim sum(2*exp(-2*m*(eps/2)^2) for i in 1..n) = 2*n*exp(-m*eps^2/2)

theorem agnostic_rearranged
  calc
    2*n*exp(-m*eps^2/2) <= delta
      <=> m*eps^2/2 >= log(2*n/delta)
      <=> m >= 2/eps^2*(log(n) + log(2/delta))

theorem agnostic_solved
  solve 2*n*exp(-m*eps^2/2) <= delta for m
  solve 2*n*exp(-m*eps^2/2) <= delta for eps
  solve m >= 2/eps^2*(log(n) + log(2/delta)) for delta

# Read the other way: with probability at least 1 - delta, every member has R <= r + width.
theorem width_of_the_deviation
  assume 0 <= r <= 1, 0 <= R <= 1
  define width = sqrt(log(2*n/delta)/(2*m))
  claim 2*n*exp(-2*m*width^2) = delta
  claim |r - R| <= width => R <= r + width
  solve 2*n*exp(-2*m*eps^2) <= delta for eps
  solve width <= eps for m

# A deviation can go either way, and each way has its own tail.
erratum the_two_sides_cost_a_factor_of_two
  claim 2*n*exp(-2*m*sqrt(log(n/delta)/(2*m))^2) <= delta

# The sample now grows as 1/eps^2: half the risk takes four times as many draws.
theorem quadratic_in_one_over_eps
  define needed(risk) = 2/risk^2*log(2*n/delta)
  claim needed(eps/2) = 4*needed(eps)
  claim needed(eps) >= 2/eps*(log(n/delta)/eps)

erratum the_consistent_sample_size_is_not_enough
  assume m >= log(2*n/delta)/eps
  claim 2*n*exp(-m*eps^2/2) <= delta

# A hundred hypotheses, 1% and 90% confidence: a consistent learner needed 691.
theorem agnostic_numbers
  claim sample_size(agnostic_bound, size=100, eps=0.01, delta=0.1) = 152019
  claim sample_size(hoeffding_bound, size=100, eps=0.05, delta=0.03) = 1761
  claim eps_for(hoeffding_bound, size=100, m=1000, delta=0.05) = sqrt(log(2*100/0.05)/(2*1000))
