# Hoeffding's inequality for the errors on a sample, and for the mean of bounded draws, by Chernoff's method.

use "../moments.pac"

let m : int

theorem generating_function_of_errors
  let S : sample(m)
  let h : hypothesis
  let s : real
  define p = risk(h)
  claim 1 - p + p*exp(s/m) <= exp(p*(s/m) + (s/m)^2/8) by generating_function_of_a_coin
  claim 1 - p + p*exp(s/m) > 0
  calc
    E(exp(s*(emp(h, S) - p)))
      = exp(-s*p)*(1 - p + p*exp(s/m))^m
      <= exp(-s*p)*exp(p*(s/m) + (s/m)^2/8)^m
      = exp(s^2/(8*m))

theorem too_many_errors
  let S : sample(m)
  let h : hypothesis
  assume t >= 0
  define s = 4*m*t
  calc
    P(emp(h, S) - risk(h) >= t)
      <= exp(-s*t)*E(exp(s*(emp(h, S) - risk(h))))
      <= exp(-s*t)*exp(s^2/(8*m)) by generating_function_of_errors
      = exp(-2*m*t^2)

theorem too_few_errors
  let S : sample(m)
  let h : hypothesis
  assume t >= 0
  define s = 4*m*t
  calc
    P(risk(h) - emp(h, S) >= t)
      <= exp(-s*t)*E(exp(-s*(emp(h, S) - risk(h))))
      <= exp(-s*t)*exp(s^2/(8*m)) by generating_function_of_errors
      = exp(-2*m*t^2)

theorem mean_too_large
  let X : iid(m)
  assume t >= 0, a <= X[1] <= b, a < b
  define s = 4*m*t/(b - a)^2
  calc
    P(mean(X) - E(X[1]) >= t)
      <= exp(-s*t)*E(exp(s*(mean(X) - E(X[1]))))
      <= exp(-s*t)*exp(s^2*(b - a)^2/(8*m)) by hoeffding_lemma_for_means
      = exp(-2*m*t^2/(b - a)^2)

theorem mean_too_small
  let X : iid(m)
  assume t >= 0, a <= X[1] <= b, a < b
  define s = 4*m*t/(b - a)^2
  calc
    P(E(X[1]) - mean(X) >= t)
      <= exp(-s*t)*E(exp(-s*(mean(X) - E(X[1]))))
      <= exp(-s*t)*exp(s^2*(b - a)^2/(8*m)) by hoeffding_lemma_for_means
      = exp(-2*m*t^2/(b - a)^2)
