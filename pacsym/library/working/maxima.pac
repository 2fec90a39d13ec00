# The mean of a maximum: go under an exponential, and bound the maximum by the sum.

theorem the_best_rate
  assume N >= 1, r >= 0, forall t in real : t > 0 => x <= log(N)/t + t*r^2/2
  claim N > 1 and r > 0 => x <= log(N)/(sqrt(2*log(N))/r) + (sqrt(2*log(N))/r)*r^2/2
  claim N > 1 and r > 0 => x <= r*sqrt(2*log(N))
  claim N = 1 and x > 0 => x <= log(N)/(x/(1 + r^2)) + (x/(1 + r^2))*r^2/2
  claim N = 1 => x <= 0
  claim r = 0 and x > 0 => x <= log(N)/((1 + log(N))/x) + ((1 + log(N))/x)*r^2/2
  claim r = 0 => x <= 0
  claim x <= r*sqrt(2*log(N))

theorem above_the_tangent_of_exp
  let t, x, m : real
  claim exp(t*x) >= exp(t*m)*(1 + t*(x - m))

theorem mean_of_an_exponential
  let X : random(real)
  let t : real
  claim exp(t*X) >= exp(t*E(X))*(1 + t*(X - E(X))) by above_the_tangent_of_exp
  claim exp(t*E(X)) <= E(exp(t*X))

theorem maximum_at_one_rate
  let A : finite_set
  let X : A -> random(real)
  assume t > 0, forall a in A : E(exp(t*X(a))) <= exp(t^2*r^2/2)
  define M = max(X(a) for a in A)
  calc
    exp(t*E(M))
      <= E(exp(t*M)) by mean_of_an_exponential
      <= E(sum(exp(t*X(a)) for a in A))
      <= size(A)*exp(t^2*r^2/2)
  claim t*E(M) <= log(size(A)) + t^2*r^2/2
  claim E(M) <= log(size(A))/t + t*r^2/2

theorem maximum_over_a_set
  let A : finite_set
  let X : A -> random(real)
  assume r >= 0, forall a in A : E(X(a)) = 0, forall a in A : subgaussian(X(a), r)
  define M = max(X(a) for a in A)
  claim forall t in real : forall a in A : E(exp(t*X(a))) <= exp(t^2*r^2/2)
  claim forall t in real : t > 0 => E(M) <= log(size(A))/t + t*r^2/2 by maximum_at_one_rate
  claim E(M) <= r*sqrt(2*log(size(A))) by the_best_rate

theorem one_sign
  let x : real
  claim cosh(x) <= exp(x^2/2)

theorem weighted_signs
  let n : int
  let c : int -> real
  let t : real
  let s ~ signs^n
  assume sum(c[i]^2 for i in 1..n) <= r^2
  calc
    E(exp(t*sum(s[i]*c[i] for i in 1..n)))
      = prod(cosh(t*c[i]) for i in 1..n)
      <= prod(exp((t*c[i])^2/2) for i in 1..n) by one_sign
      = exp(t^2*sum(c[i]^2 for i in 1..n)/2)
      <= exp(t^2*r^2/2)

theorem maximum_of_weighted_signs
  let n : int
  let A : finite_set
  let c : (A, int) -> real
  let s ~ signs^n
  assume r >= 0, forall a in A : sum(c(a, i)^2 for i in 1..n) <= r^2
  define M = max(sum(s[i]*c(a, i) for i in 1..n) for a in A)
  claim forall t in real : forall a in A : E(exp(t*sum(s[i]*c(a, i) for i in 1..n))) <= exp(t^2*r^2/2) by weighted_signs
  claim forall t in real : t > 0 => E(M) <= log(size(A))/t + t*r^2/2 by maximum_at_one_rate
  claim E(M) <= r*sqrt(2*log(size(A))) by the_best_rate

theorem first_terms_at_one_rate
  let n : int
  let X : int -> random(real)
  assume n >= 1, t > 0, forall i in 1..n : E(exp(t*X[i])) <= exp(t^2*r^2/2)
  define M = max(X[i] for i in 1..n)
  calc
    exp(t*E(M))
      <= E(exp(t*M)) by mean_of_an_exponential
      <= E(sum(exp(t*X[i]) for i in 1..n))
      <= n*exp(t^2*r^2/2)
  claim t*E(M) <= log(n) + t^2*r^2/2
  claim E(M) <= log(n)/t + t*r^2/2

theorem maximum_over_a_range
  let n : int
  let X : int -> random(real)
  assume n >= 1, r >= 0, forall i in 1..n : E(X[i]) = 0, forall i in 1..n : subgaussian(X[i], r)
  define M = max(X[i] for i in 1..n)
  claim forall t in real : forall i in 1..n : E(exp(t*X[i])) <= exp(t^2*r^2/2)
  claim forall t in real : t > 0 => E(M) <= log(n)/t + t*r^2/2 by first_terms_at_one_rate
  claim E(M) <= r*sqrt(2*log(n)) by the_best_rate

theorem maximum_over_vectors
  let n : int
  let A : finite_set(vector(n))
  let s ~ signs^n
  assume r >= 0, forall a in A : norm(a) <= r
  claim forall a in A : sum(a[i]^2 for i in 1..n) = norm(a)^2
  claim forall a in A : sum(a[i]^2 for i in 1..n) <= r^2
  claim E(max(sum(s[i]*a[i] for i in 1..n) for a in A)) <= r*sqrt(2*log(size(A))) by maximum_of_weighted_signs
