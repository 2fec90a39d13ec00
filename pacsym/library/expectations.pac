# Means in the wider language: Jensen's inequality, symmetrisation, the best classifier, and a change of measure.

use "working/supporting_lines.pac"
use "working/ghost_samples.pac"
use "working/conditional_errors.pac"
use "working/indices.pac"
use "working/powers.pac"
use "working/weights.pac"

theorem mean_over_the_values
  let a, b : int
  let A : random(int)
  let g : int -> real
  assume a <= A <= b
  claim E(g(A)) = sum(g(i)*P(A = i) for i in a..b) by value_by_value

theorem jensen_inequality
  let X : random(real)
  let f : real -> real
  assume convex(f)
  claim f(E(X)) <= E(f(X)) by mean_of_a_supporting_line

theorem arithmetic_and_geometric_means
  let n : int
  let a : int -> real
  assume n >= 1, forall i in 1..n : a[i] > 0
  claim prod(a[i] for i in 1..n) <= (sum(a[i] for i in 1..n)/n)^n

theorem moments_of_a_bounded_value
  let X : random(real)
  let k : int
  assume abs(X) <= M, M > 0, k >= 2
  claim E(X^k) <= M^(k - 2)*E(X^2) by a_higher_moment

theorem weighted_sum_is_positive
  let n : int
  let p, a : int -> real
  assume n >= 1, forall i in 1..n : p[i] >= 0, sum(p[i] for i in 1..n) > 0, forall i in 1..n : a[i] > 0
  claim sum(p[i]*a[i] for i in 1..n) > 0 by above_the_least_value

theorem hoeffding_lemma_for_weights
  let n : int
  let p, x : int -> real
  let t : real
  assume forall i in 1..n : p[i] >= 0, sum(p[i] for i in 1..n) = 1, forall i in 1..n : 0 <= x[i] <= 1
  claim sum(p[i]*exp(t*x[i]) for i in 1..n) <= exp(t*sum(p[i]*x[i] for i in 1..n) + t^2/8) by weights_on_the_unit_interval

theorem symmetrisation_of_losses
  let n : int
  let Z, H : set
  let D : law(Z)
  let l : (H, Z) -> real
  let S ~ D^n
  let s ~ signs^n
  assume forall h in H : forall z in Z : a <= l(h, z) <= b
  define complexity = E(sup(sum(s[i]*l(h, S[i]) for i in 1..n)/n for h in H))
  claim E(sup(E(l(h, z) for z ~ D) - sum(l(h, S[i]) for i in 1..n)/n for h in H)) <= 2*complexity by losses_in_an_interval

theorem bayes_classifier
  let A : set
  let X : random(A)
  let Y : random(real)
  let eta, h : A -> real
  assume Y = 0 or Y = 1, P(Y = 1 given X) = eta(X)
  claim P(indicator(eta(X) >= 1/2) != Y) = E(min(eta(X), 1 - eta(X))) by the_likelier_label
  assume h(X) = 0 or h(X) = 1
  claim P(indicator(eta(X) >= 1/2) != Y) <= P(h(X) != Y) by no_label_does_better

axiom donsker_varadhan
  source "Donsker and Varadhan, Asymptotic evaluation of certain Markov process expectations for large time III (1976)"
  let Z : set
  let p, q : law(Z)
  let f : Z -> real
  assume forall z ~ q : density(p, z) > 0
  define KL = E(log(density(q, z)/density(p, z)) for z ~ q)
  claim KL >= 0
  claim E(f(z) for z ~ q) <= KL + log(E(exp(f(z)) for z ~ p))

axiom lyapunov
  source "Hardy, Littlewood and Polya, Inequalities (1934), chapter 6"
  let X : random(real)
  assume 0 < p <= q
  claim E(abs(X)^p)^(1/p) <= E(abs(X)^q)^(1/q)

axiom hoelder_for_means
  source "Hardy, Littlewood and Polya, Inequalities (1934), chapter 6"
  let X, Y : random(real)
  assume X >= 0, Y >= 0, p > 1, p*r = 1, q*s = 1, r + s = 1
  claim E(X*Y) <= E(X^p)^r*E(Y^q)^s

axiom mean_of_a_count
  source "Feller, An Introduction to Probability Theory and Its Applications, volume 1, chapter IX"
  let N : random(int)
  assume N >= 0
  claim E(N) = sum(k*P(N = k) for k in 0..inf)

theorem tail_sum_of_a_count
  let N : random(int)
  assume N >= 0
  claim E(N) = sum(k*P(N = k) for k in 0..inf) by mean_of_a_count
  claim sum(k*P(N = k) for k in 0..inf) = sum(P(N > k) for k in 0..inf)
