# Risk, empirical risk and ERM, from their definitions.

theorem risk_is_the_mean_of_an_indicator
  let wrong : event
  claim P(wrong) = E(indicator(wrong))
  # On a table: the threshold errs on the first and the last row.
  define table = finite([(0, 1, 1/10), (0, 0, 4/10), (1, 1, 3/10), (1, 0, 2/10)])
  claim risk(threshold(1), table) = 1/10 + 2/10

# The empirical risk counts the points of the sample, with their repeats, and not the points of the domain.
erratum errors_counted_over_the_domain
  claim empirical_risk(threshold(1), [(0, 1), (0, 1), (1, 1)]) = empirical_risk(threshold(1), [(0, 1), (1, 1)])

# ERM makes the first term as small as it can be. The second is the business of the bounds.
theorem risk_is_fit_plus_gap
  let m : int
  let H : finite_class
  let S : sample(m)
  let h in H
  claim emp(erm(H, S), S) <= emp(h, S)
  claim risk(h) <= emp(h, S) + abs(risk(h) - emp(h, S))

# Without realizability no sample helps: both constants get half of this target wrong.
theorem constants_cannot_learn_a_threshold
  define D = labelled(Uniform(0, 1), threshold(1/2))
  claim risk(threshold(-inf), D) = 1/2 and risk(threshold(inf), D) = 1/2

# The bound for a finite class is polynomial in 1/eps and 1/delta, and in the number of bits that name a member.
theorem polynomially_many_examples
  assume bits >= 0, 0 < eps < 1, 0 < delta < 1
  claim log(2^bits/delta)/eps <= (bits + 1/delta)/eps
