# Chernoff's method, and the generating function of a sum of independent draws.

use "hoeffding_lemma.pac"

theorem tail_from_the_generating_function
  let X : random(real)
  assume V > 0, eps > 0
  define rate = eps/V
  assume E(exp(rate*X)) <= exp(rate^2*V/2)
  claim indicator(X >= eps) <= exp(-rate*eps)*exp(rate*X)
  calc
    P(X >= eps)
      <= exp(-rate*eps)*E(exp(rate*X))
      <= exp(-rate*eps)*exp(rate^2*V/2)
      = exp(-eps^2/(2*V))

theorem tails_of_a_subgaussian
  let X : random(real)
  assume subgaussian(X, sigma), sigma > 0, eps >= 0
  claim eps > 0 => P(X - E(X) >= eps) <= exp(-eps^2/(2*sigma^2)) by tail_from_the_generating_function
  claim P(X - E(X) >= eps) <= exp(-eps^2/(2*sigma^2))
  claim eps > 0 => P(E(X) - X >= eps) <= exp(-eps^2/(2*sigma^2)) by tail_from_the_generating_function
  claim P(E(X) - X >= eps) <= exp(-eps^2/(2*sigma^2))
  calc
    P(abs(X - E(X)) >= eps)
      <= P(X - E(X) >= eps) + P(E(X) - X >= eps)
      <= 2*exp(-eps^2/(2*sigma^2))

theorem variances_add
  let n : int
  let Z : set
  let D : int -> law(Z)
  let f : (int, Z) -> real
  let sigma : int -> real
  let S ~ prod(D[i] for i in 1..n)
  assume forall i in 1..n : subgaussian(f(i, S[i]), sigma[i])
  define T = sum(f(i, S[i]) for i in 1..n)
  define V = sum(sigma[i]^2 for i in 1..n)
  claim forall t in real : E(exp(t*(T - E(T)))) = prod(E(exp(t*(f(i, S[i]) - E(f(i, S[i]))))) for i in 1..n)
  claim forall t in real : prod(E(exp(t*(f(i, S[i]) - E(f(i, S[i]))))) for i in 1..n) <= prod(exp(t^2*sigma[i]^2/2) for i in 1..n)
  claim forall t in real : E(exp(t*(T - E(T)))) <= exp(t^2*V/2)
  claim subgaussian(T, sqrt(V))

theorem bounded_terms
  let n : int
  let Z : set
  let D : int -> law(Z)
  let f : (int, Z) -> real
  let a, b : int -> real
  let S ~ prod(D[i] for i in 1..n)
  assume forall i in 1..n : a[i] <= f(i, S[i]) <= b[i]
  define T = sum(f(i, S[i]) for i in 1..n)
  define W = sum((b[i] - a[i])^2 for i in 1..n)
  claim forall i in 1..n : subgaussian(f(i, S[i]), (b[i] - a[i])/2) by at_every_rate
  claim subgaussian(T, sqrt(sum(((b[i] - a[i])/2)^2 for i in 1..n))) by variances_add
  claim subgaussian(T, sqrt(W)/2)
  claim subgaussian(sum(f(i, S[i]) - E(f(i, S[i])) for i in 1..n), sqrt(W)/2)

theorem bounded_means
  let n : int
  let Z : set
  let D : law(Z)
  let f : Z -> real
  let S ~ D^n
  assume a <= b, forall i in 1..n : a <= f(S[i]) <= b
  define mu = E(f(z) for z ~ D)
  define average = sum(f(S[i]) for i in 1..n)/n
  claim a <= f(S[1]) <= b
  claim subgaussian(f(S[1]), (b - a)/2) by at_every_rate
  claim forall t in real : E(exp(t/n*(f(z) - mu)) for z ~ D) <= exp((t/n)^2*(b - a)^2/8)
  claim forall t in real : E(exp(t*(average - mu))) = E(exp(t/n*(f(z) - mu)) for z ~ D)^n
  claim forall t in real : E(exp(t*(average - mu))) <= exp((t/n)^2*(b - a)^2/8)^n
  claim a <= average <= b
  claim subgaussian(average, (b - a)/2) by at_every_rate
  claim subgaussian(average, (b - a)/(2*sqrt(n)))

theorem tails_of_a_sum
  let n : int
  let Z : set
  let D : int -> law(Z)
  let f : (int, Z) -> real
  let a, b : int -> real
  let S ~ prod(D[i] for i in 1..n)
  define T = sum(f(i, S[i]) for i in 1..n)
  define W = sum((b[i] - a[i])^2 for i in 1..n)
  assume W > 0, eps >= 0, forall i in 1..n : a[i] <= f(i, S[i]) <= b[i]
  claim subgaussian(T, sqrt(W)/2) by bounded_terms
  claim P(T - E(T) >= eps) <= exp(-eps^2/(2*(sqrt(W)/2)^2)) by tails_of_a_subgaussian
  claim P(E(T) - T >= eps) <= exp(-eps^2/(2*(sqrt(W)/2)^2)) by tails_of_a_subgaussian
  claim P(abs(T - E(T)) >= eps) <= 2*exp(-eps^2/(2*(sqrt(W)/2)^2)) by tails_of_a_subgaussian
  claim P(T - E(T) >= eps) <= exp(-2*eps^2/W)
  claim P(E(T) - T >= eps) <= exp(-2*eps^2/W)
  claim P(abs(T - E(T)) >= eps) <= 2*exp(-2*eps^2/W)

theorem tails_of_a_mean
  let n : int
  let Z : set
  let D : law(Z)
  let f : Z -> real
  let S ~ D^n
  define mu = E(f(z) for z ~ D)
  define average = sum(f(S[i]) for i in 1..n)/n
  define sigma = (b - a)/(2*sqrt(n))
  assume a < b, eps >= 0, forall i in 1..n : a <= f(S[i]) <= b
  claim subgaussian(average, sigma) by bounded_means
  claim P(average - E(average) >= eps) <= exp(-eps^2/(2*sigma^2)) by tails_of_a_subgaussian
  claim P(E(average) - average >= eps) <= exp(-eps^2/(2*sigma^2)) by tails_of_a_subgaussian
  claim P(abs(average - E(average)) >= eps) <= 2*exp(-eps^2/(2*sigma^2)) by tails_of_a_subgaussian
  claim P(average - mu >= eps) <= exp(-2*n*eps^2/(b - a)^2)
  claim P(mu - average >= eps) <= exp(-2*n*eps^2/(b - a)^2)
  claim P(abs(average - mu) >= eps) <= 2*exp(-2*n*eps^2/(b - a)^2)

theorem tails_of_a_mean_of_unlike_draws
  let n : int
  let Z : set
  let D : int -> law(Z)
  let f : (int, Z) -> real
  let S ~ prod(D[i] for i in 1..n)
  define T = sum(f(i, S[i]) for i in 1..n)
  define W = sum((b - a)^2 for i in 1..n)
  define gap = 1/n*sum(f(i, S[i]) - E(f(i, S[i])) for i in 1..n)
  define average = 1/n*sum(f(i, S[i]) for i in 1..n)
  assume n >= 1, a < b, eps >= 0, forall i in 1..n : a <= f(i, S[i]) <= b
  claim P(T - E(T) >= n*eps) <= exp(-2*(n*eps)^2/W) by tails_of_a_sum
  claim P(abs(T - E(T)) >= n*eps) <= 2*exp(-2*(n*eps)^2/W) by tails_of_a_sum
  claim P(gap >= eps) <= exp(-2*n*eps^2/(b - a)^2)
  claim P(abs(gap) >= eps) <= 2*exp(-2*n*eps^2/(b - a)^2)
  claim P(average - E(average) >= eps) <= exp(-2*n*eps^2/(b - a)^2)
  claim P(abs(average - E(average)) >= eps) <= 2*exp(-2*n*eps^2/(b - a)^2)
  claim P(T - E(T) >= eps) <= exp(-2*eps^2/W) by tails_of_a_sum
  claim P(sum(f(i, S[i]) - E(f(i, S[i])) for i in 1..n) >= eps) <= exp(-2*eps^2/(n*(b - a)^2))
