# Sums of independent variables. Chernoff's method turns a bound on the generating function into a bound on the tail.

# Each draw has its own law, and lies in an interval of length at most c.
theorem hoeffding_by_chernoffs_method
  let n : int
  let D : int -> law(real)
  let low : int -> real
  let X ~ prod(D[i] for i in 1..n)
  assume c > 0, eps > 0, forall i in 1..n : low[i] <= X[i] <= low[i] + c
  define gap = sum(X[i] - E(X[i]) for i in 1..n)
  define t = 4*eps/(n*c^2)
  # Hoeffding's lemma, for one draw.
  claim forall i in 1..n : subgaussian(X[i], (low[i] + c - low[i])/2)
  claim forall i in 1..n : E(exp(t*(X[i] - E(X[i])))) <= exp(t^2*c^2/8)
  calc
    P(gap >= eps)
      <= exp(-t*eps)*E(exp(t*gap))
      = exp(-t*eps)*prod(E(exp(t*(X[i] - E(X[i])))) for i in 1..n)
      <= exp(-t*eps)*prod(exp(t^2*c^2/8) for i in 1..n)
      = exp(-2*eps^2/(n*c^2))

# The mean of a product splits only for independent draws: n copies of one coin do not concentrate.
erratum hoeffding_for_dependent_variables
  let n : int
  let X : int -> random(real)
  assume n >= 1, eps > 0, forall i in 1..n : 0 <= X[i] <= 1
  claim P(sum(X[i] - E(X[i]) for i in 1..n) >= eps) <= exp(-2*eps^2/n)

# Both tails need the factor 2.
erratum two_tails_for_the_price_of_one
  let X : random(real)
  assume 0 <= X <= 1, eps > 0
  claim P(abs(X - E(X)) >= eps) <= exp(-2*eps^2)

# For rare events, the bound in terms of the mean is much better than Hoeffding's.
theorem multiplicative_chernoff_bound
  let n : int
  let p : int -> real
  assume d > 0, forall i in 1..n : 0 <= p[i] <= 1
  let X ~ prod(Bernoulli(p[i]) for i in 1..n)
  define total = sum(X[i] for i in 1..n)
  define mu = sum(p[i] for i in 1..n)
  define t = log(1 + d)
  calc
    E(exp(t*total))
      = prod(1 + p[i]*d for i in 1..n)
      <= prod(exp(p[i]*d) for i in 1..n)
      = exp(d*mu)
  claim (1 + d)*log(1 + d) - d >= d^2/(2 + d)
  claim indicator(total >= (1 + d)*mu) <= exp(t*(total - (1 + d)*mu))
  calc
    P(total >= (1 + d)*mu)
      <= exp(-t*(1 + d)*mu)*E(exp(t*total))
      <= exp(-t*(1 + d)*mu)*exp(d*mu)
      = exp(-mu*((1 + d)*log(1 + d) - d))
      <= exp(-mu*(d^2/(2 + d)))

# The exponent d^2/3 is for d <= 1 only.
erratum the_simple_exponent_for_large_deviations
  assume d > 0
  claim (1 + d)*log(1 + d) - d >= d^2/3
