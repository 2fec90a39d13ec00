# Finite lists of weights, as in the analysis of exponential weights.

use "hoeffding_lemma.pac"

theorem weights_on_the_unit_interval
  let n : int
  let p, x : int -> real
  let t : real
  assume forall i in 1..n : p[i] >= 0, sum(p[i] for i in 1..n) = 1, forall i in 1..n : 0 <= x[i] <= 1
  define m = sum(p[i]*x[i] for i in 1..n)
  claim 0 <= m <= 1
  claim forall i in 1..n : exp(t*x[i]) <= 1 - x[i] + x[i]*exp(t)
  claim sum(p[i]*exp(t*x[i]) for i in 1..n) <= sum(p[i]*(1 - x[i] + x[i]*exp(t)) for i in 1..n)
  claim sum(p[i]*exp(t*x[i]) for i in 1..n) <= 1 - m + m*exp(t)
  claim 1 - m + m*exp(t) <= exp(m*t + t^2/8) by generating_function_of_a_coin
  claim sum(p[i]*exp(t*x[i]) for i in 1..n) <= exp(t*m + t^2/8)

theorem above_the_least_value
  let n : int
  let p, a : int -> real
  assume n >= 1, forall i in 1..n : p[i] >= 0, sum(p[i] for i in 1..n) > 0, forall i in 1..n : a[i] > 0
  define least = min(a[i] for i in 1..n)
  claim least > 0
  claim sum(p[i]*a[i] for i in 1..n) >= least*sum(p[i] for i in 1..n)
  claim sum(p[i]*a[i] for i in 1..n) > 0
