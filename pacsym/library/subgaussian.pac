# Sub-Gaussian random values: where they come from, their tails, and their maxima.
# A statement about a `random(real)` also serves for any function of one draw, or of one sequence of draws.

use "working/sums_of_draws.pac"
use "working/maxima.pac"
use "working/martingales.pac"

theorem bounded_is_subgaussian
  let X : random(real)
  assume a <= X <= b
  claim subgaussian(X, (b - a)/2) by at_every_rate
  let t : real
  claim E(exp(t*(X - E(X)))) <= exp(t^2*(b - a)^2/8) by on_any_interval
  claim E(exp(t*X)) <= exp(t*E(X) + t^2*(b - a)^2/8)

theorem subgaussian_tails
  let X : random(real)
  assume subgaussian(X, sigma), sigma > 0, eps >= 0
  claim P(X - E(X) >= eps) <= exp(-eps^2/(2*sigma^2)) by tails_of_a_subgaussian
  claim P(E(X) - X >= eps) <= exp(-eps^2/(2*sigma^2)) by tails_of_a_subgaussian
  claim P(abs(X - E(X)) >= eps) <= 2*exp(-eps^2/(2*sigma^2)) by tails_of_a_subgaussian

theorem subgaussian_sum
  let n : int
  let Z : set
  let D : int -> law(Z)
  let f : (int, Z) -> real
  let sigma : int -> real
  let S ~ prod(D[i] for i in 1..n)
  assume forall i in 1..n : subgaussian(f(i, S[i]), sigma[i])
  claim subgaussian(sum(f(i, S[i]) for i in 1..n), sqrt(sum(sigma[i]^2 for i in 1..n))) by variances_add

theorem hoeffding_for_sums
  let n : int
  let Z : set
  let D : int -> law(Z)
  let f : (int, Z) -> real
  let a, b : int -> real
  let S ~ prod(D[i] for i in 1..n)
  define T = sum(f(i, S[i]) for i in 1..n)
  define W = sum((b[i] - a[i])^2 for i in 1..n)
  assume forall i in 1..n : a[i] <= f(i, S[i]) <= b[i]
  claim subgaussian(T, sqrt(W)/2) by bounded_terms
  assume W > 0, eps >= 0
  claim P(T - E(T) >= eps) <= exp(-2*eps^2/W) by tails_of_a_sum
  claim P(E(T) - T >= eps) <= exp(-2*eps^2/W) by tails_of_a_sum
  claim P(abs(T - E(T)) >= eps) <= 2*exp(-2*eps^2/W) by tails_of_a_sum

theorem centred_sum_is_subgaussian
  let n : int
  let Z : set
  let D : int -> law(Z)
  let f : (int, Z) -> real
  let a, b : int -> real
  let S ~ prod(D[i] for i in 1..n)
  define W = sum((b[i] - a[i])^2 for i in 1..n)
  assume forall i in 1..n : a[i] <= f(i, S[i]) <= b[i]
  claim subgaussian(sum(f(i, S[i]) - E(f(i, S[i])) for i in 1..n), sqrt(W)/2) by bounded_terms

theorem hoeffding_for_averages
  let n : int
  let Z : set
  let D : law(Z)
  let f : Z -> real
  let S ~ D^n
  define mu = E(f(z) for z ~ D)
  define average = sum(f(S[i]) for i in 1..n)/n
  assume a < b, forall i in 1..n : a <= f(S[i]) <= b
  claim subgaussian(average, (b - a)/(2*sqrt(n))) by bounded_means
  assume eps >= 0
  claim P(average - mu >= eps) <= exp(-2*n*eps^2/(b - a)^2) by tails_of_a_mean
  claim P(mu - average >= eps) <= exp(-2*n*eps^2/(b - a)^2) by tails_of_a_mean
  claim P(abs(average - mu) >= eps) <= 2*exp(-2*n*eps^2/(b - a)^2) by tails_of_a_mean

theorem hoeffding_for_unlike_draws
  let n : int
  let Z : set
  let D : int -> law(Z)
  let f : (int, Z) -> real
  let S ~ prod(D[i] for i in 1..n)
  define gap = 1/n*sum(f(i, S[i]) - E(f(i, S[i])) for i in 1..n)
  define average = 1/n*sum(f(i, S[i]) for i in 1..n)
  assume n >= 1, a < b, eps >= 0, forall i in 1..n : a <= f(i, S[i]) <= b
  define total = sum(f(i, S[i]) - E(f(i, S[i])) for i in 1..n)
  claim P(total >= eps) <= exp(-2*eps^2/(n*(b - a)^2)) by tails_of_a_mean_of_unlike_draws
  claim P(gap >= eps) <= exp(-2*n*eps^2/(b - a)^2) by tails_of_a_mean_of_unlike_draws
  claim P(abs(gap) >= eps) <= 2*exp(-2*n*eps^2/(b - a)^2) by tails_of_a_mean_of_unlike_draws
  claim P(average - E(average) >= eps) <= exp(-2*n*eps^2/(b - a)^2) by tails_of_a_mean_of_unlike_draws
  claim P(abs(average - E(average)) >= eps) <= 2*exp(-2*n*eps^2/(b - a)^2) by tails_of_a_mean_of_unlike_draws

# Each difference is asked about given only the sum before it, so the martingale may have any filtration.
theorem azuma
  let n : int
  let M : int -> random(real)
  let c : int -> real
  let t : real
  assume n >= 0, M[0] = 0
  assume forall k in 1..n : E(exp(t*(M[k] - M[k - 1])) given M[k - 1]) <= exp(t^2*c[k]^2/2)
  claim E(exp(t*M[n])) <= exp(t^2*sum(c[k]^2 for k in 1..n)/2) by differences_add

theorem azuma_hoeffding
  let n : int
  let M : int -> random(real)
  let c : int -> real
  define V = sum(c[k]^2 for k in 1..n)
  assume n >= 0, M[0] = 0, V > 0, eps > 0
  assume forall k in 1..n : E(M[k] - M[k - 1] given M[k - 1]) = 0
  assume forall k in 1..n : abs(M[k] - M[k - 1]) <= c[k]
  claim P(M[n] >= eps) <= exp(-eps^2/(2*V)) by bounded_steps

theorem jensen_for_the_exponential
  let X : random(real)
  let t : real
  claim exp(t*E(X)) <= E(exp(t*X)) by mean_of_an_exponential

theorem maximal_inequality
  let A : finite_set
  let X : A -> random(real)
  assume r >= 0, forall a in A : E(X(a)) = 0, forall a in A : subgaussian(X(a), r)
  claim E(max(X(a) for a in A)) <= r*sqrt(2*log(size(A))) by maximum_over_a_set

theorem maximal_inequality_for_sequences
  let n : int
  let X : int -> random(real)
  assume n >= 1, r >= 0, forall i in 1..n : E(X[i]) = 0, forall i in 1..n : subgaussian(X[i], r)
  claim E(max(X[i] for i in 1..n)) <= r*sqrt(2*log(n)) by maximum_over_a_range

theorem massart_lemma
  let n : int
  let A : finite_set
  let c : (A, int) -> real
  let s ~ signs^n
  assume r >= 0, forall a in A : sum(c(a, i)^2 for i in 1..n) <= r^2
  claim E(max(sum(s[i]*c(a, i) for i in 1..n) for a in A)) <= r*sqrt(2*log(size(A))) by maximum_of_weighted_signs

theorem massart_lemma_for_vectors
  let n : int
  let A : finite_set(vector(n))
  let s ~ signs^n
  assume r >= 0, forall a in A : norm(a) <= r
  claim E(max(sum(s[i]*a[i] for i in 1..n) for a in A)) <= r*sqrt(2*log(size(A))) by maximum_over_vectors

# `azuma` is the second half of its proof. The first needs a term for S with S[k] replaced, and a rule that the kernel
# lacks: a mean over S ~ D^n stays the same if S[k] is replaced by a new draw.
axiom mcdiarmid_for_draws
  source "McDiarmid, On the method of bounded differences, Surveys in Combinatorics (1989)"
  let n : int
  let Z : set
  let D : law(Z)
  let F : (int -> Z) -> real
  let S ~ D^n
  assume c > 0, eps >= 0
  assume forall x in int -> Z : forall y in int -> Z : forall k in 1..n : (forall i in 1..n : i != k => x[i] = y[i]) => F(x) - F(y) <= c
  claim P(F(S) - E(F(S)) >= eps) <= exp(-2*eps^2/(n*c^2))
  claim P(E(F(S)) - F(S) >= eps) <= exp(-2*eps^2/(n*c^2))
