# Hoeffding's lemma. The exponential lies below its chord, so the worst law sits on the two ends of the interval, and
# for such a coin the bound is Pinsker's inequality.

use "../tails.pac"

theorem a_tilted_coin
  let u : real
  assume 0 < p < 1
  define Z = 1 - p + p*exp(u)
  define q = p*exp(u)/Z
  claim 0 < q < 1
  claim log(q/p) = u - log(Z)
  claim log((1 - q)/(1 - p)) = -log(Z)
  calc
    log(Z)
      = q*u - kl(q, p)
      <= q*u - 2*(q - p)^2 by pinsker
      <= p*u + u^2/8

theorem undoing_a_logarithm
  assume x > 0, log(x) <= y
  claim x <= exp(y)

theorem any_coin
  let u : real
  assume 0 <= p <= 1
  claim 1 - p + p*exp(u) > 0
  claim 0 < p < 1 => log(1 - p + p*exp(u)) <= p*u + u^2/8 by a_tilted_coin
  claim log(1 - p + p*exp(u)) <= p*u + u^2/8

theorem generating_function_of_a_coin
  let u : real
  assume 0 <= p <= 1
  define Z = 1 - p + p*exp(u)
  claim log(Z) <= p*u + u^2/8 => Z <= exp(p*u + u^2/8) by undoing_a_logarithm
  claim log(Z) <= p*u + u^2/8 by any_coin
  claim Z <= exp(p*u + u^2/8)

theorem the_two_ends
  let t : real
  assume a <= m <= b, a < b
  define p = (m - a)/(b - a)
  define u = t*(b - a)
  claim 1 - p + p*exp(u) <= exp(p*u + u^2/8) by generating_function_of_a_coin
  calc
    (b - m)/(b - a)*exp(t*(a - m)) + (m - a)/(b - a)*exp(t*(b - m))
      = exp(-p*u)*(1 - p + p*exp(u))
      <= exp(-p*u)*exp(p*u + u^2/8)
      = exp(t^2*(b - a)^2/8)

theorem below_the_chord
  let t, m : real
  assume a <= x <= b, a < b
  claim exp(t*(x - m)) <= (b - x)/(b - a)*exp(t*(a - m)) + (x - a)/(b - a)*exp(t*(b - m))

theorem on_a_proper_interval
  let X : random(real)
  let t : real
  assume a <= X <= b, a < b
  define m = E(X)
  claim a <= m <= b
  claim exp(t*(X - m)) <= (b - X)/(b - a)*exp(t*(a - m)) + (X - a)/(b - a)*exp(t*(b - m)) by below_the_chord
  calc
    E(exp(t*(X - m)))
      <= (b - m)/(b - a)*exp(t*(a - m)) + (m - a)/(b - a)*exp(t*(b - m))
      <= exp(t^2*(b - a)^2/8) by the_two_ends

theorem on_any_interval
  let X : random(real)
  let t : real
  assume a <= X <= b
  claim a <= E(X) <= b
  claim a < b => E(exp(t*(X - E(X)))) <= exp(t^2*(b - a)^2/8) by on_a_proper_interval
  claim a >= b => exp(t*(X - E(X))) = 1
  claim a >= b => E(exp(t*(X - E(X)))) <= exp(t^2*(b - a)^2/8)
  claim E(exp(t*(X - E(X)))) <= exp(t^2*(b - a)^2/8)

theorem at_every_rate
  let X : random(real)
  assume a <= X <= b
  claim a <= E(X) <= b
  claim abs(X - E(X)) <= b - a
  claim forall t in real : t*(X - E(X)) <= abs(t)*(b - a)
  claim forall t in real : exp(t*(X - E(X))) <= exp(abs(t)*(b - a))
  claim forall t in real : E(exp(t*(X - E(X)))) <= exp(t^2*(b - a)^2/8) by on_any_interval
  claim subgaussian(X, (b - a)/2)
