# A learner that fits its sample, over a finite class: from the probability of failure down to delta.

let m : int
let H : finite_class
let S : sample(m)

# One hypothesis survives the sample only if it is right on each of m independent draws.
theorem one_bad_hypothesis
  let h in H
  assume 0 < eps < 1, risk(h) > eps
  calc
    P(emp(h, S) = 0)
      = (1 - risk(h))^m
      <= (1 - eps)^m

theorem consistent_learner
  let g : learner(H, S)
  assume emp(g, S) = 0
  assume 0 < eps < 1, 0 < delta < 1
  assume m >= log(size(H)/delta)/eps
  define Bad = {h in H : risk(h) > eps}
  calc
    P(risk(g) > eps)
      <= P(exists h in Bad : emp(h, S) = 0)
      <= sum(P(emp(h, S) = 0) for h in Bad)
      <= size(Bad)*(1 - eps)^m
      <= size(H)*(1 - eps)^m
      <= size(H)*exp(-m*eps)
      <= delta
  claim P(risk(g) <= eps) >= 1 - delta

# If some member never errs, minimising the empirical risk fits the sample.
theorem realizable_fit
  assume realizable(H)
  claim emp(erm(H, S), S) = 0

# The same theorem as one claim, in the words of the definition.
theorem finite_classes_are_pac_learnable
  assume 0 < eps < 1, 0 < delta < 1
  assume m >= log(size(H)/delta)/eps
  claim pac_learns(erm(H, S), H, eps, delta)

# Short statements of the definition leave out that the class is realizable.
erratum realizability_left_out
  assume 0 < eps < 1, 0 < delta < 1, m >= log(size(H)/delta)/eps
  claim P(risk(erm(H, S)) <= eps) >= 1 - delta

# The opposite of "at most eps" is "more than eps".
erratum complement_with_equality
  let g : learner(H, S)
  assume 0 < eps < 1
  claim P(risk(g) <= eps) = 1 - P(risk(g) >= eps)

# A bad hypothesis errs on a draw with probability more than eps, not exactly eps.
erratum survival_with_equality
  let h in H
  assume 0 < eps < 1, risk(h) > eps
  claim P(emp(h, S) = 0) = (1 - eps)^m

# This is why the definition needs eps and delta: a perfect fit can still have errors.
erratum a_fit_has_no_risk
  assume realizable(H)
  claim risk(erm(H, S)) = 0

# No class fits a sample that gives one input both labels, and a class need not hold a good classifier at all.
erratum a_large_class_always_fits
  assume size(H) >= 1000
  claim emp(erm(H, S), S) = 0
