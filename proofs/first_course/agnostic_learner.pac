# Empirical risk minimisation over a finite class, with no assumption on the labels.

let m : int
let H : finite_class
let S : sample(m)

theorem empirical_risk_is_unbiased
  let h in H
  claim E(emp(h, S)) = risk(h)

theorem agnostic_learner
  let best in H
  assume eps > 0, 0 < delta < 1
  assume m >= 2/eps^2*(log(size(H)) + log(2/delta))
  define g = erm(H, S)
  define gap(h) = abs(emp(h, S) - risk(h))
  claim (forall h in H : gap(h) <= eps/2) => risk(g) <= risk(best) + eps
  calc
    P(risk(g) > risk(best) + eps)
      <= P(exists h in H : gap(h) > eps/2)
      <= sum(P(gap(h) > eps/2) for h in H)
      <= 2*size(H)*exp(-m*eps^2/2)
      <= delta
  claim P(risk(g) <= risk(best) + eps) >= 1 - delta

theorem finite_classes_are_agnostically_learnable
  assume eps > 0, 0 < delta < 1
  assume m >= 2/eps^2*log(2*size(H)/delta)
  claim agnostically_learns(erm(H, S), H, eps, delta)

# Where some member never errs, the agnostic guarantee is the plain one.
theorem agnostic_implies_pac
  let g : learner(H, S)
  assume agnostically_learns(g, H, eps, delta)
  claim pac_learns(g, H, eps, delta)

theorem all_risks_at_once
  assume 0 < delta < 1
  claim P(forall h in H : risk(h) <= emp(h, S) + sqrt(log(2*size(H)/delta)/(2*m))) >= 1 - delta

# A second sample that the learner has not seen needs no union bound.
theorem test_set
  let n : int
  let T : sample(n)
  let g : learner(H, S)
  assume eps > 0
  claim P(abs(emp(g, T) - risk(g)) > eps) <= 2*exp(-2*n*eps^2)

# On the sample that chose it, a hypothesis looks better than it is.
erratum hoeffding_after_looking
  let g : learner(H, S)
  assume eps > 0
  claim P(abs(emp(g, S) - risk(g)) > eps) <= 2*exp(-2*m*eps^2)

# The least empirical risk and a small gap do not make the risk small: every member may be bad.
erratum small_gap_small_risk
  assume 0 < eps < 1, forall h in H : abs(emp(h, S) - risk(h)) <= eps
  claim risk(erm(H, S)) <= 2*eps

# The guarantee is against the best of the class, not against every classifier.
erratum nearly_as_good_as_any_classifier
  let f : hypothesis
  assume 0 < eps < 1, 0 < delta < 1, m >= 2/eps^2*log(2*size(H)/delta)
  claim P(risk(erm(H, S)) <= risk(f) + eps) >= 1 - delta
