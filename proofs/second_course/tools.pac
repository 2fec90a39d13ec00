# Small facts that several proofs of the course quote.

theorem telescoping
  let n : int
  let R : int -> real
  assume n >= 0
  claim sum(R(k) - R(k - 1) for k in 1..n) = R(n) - R(0)

theorem term_by_term
  let n : int
  let a, b : int -> real
  assume forall k in 1..n : a[k] <= b[k]
  claim sum(a[k] for k in 1..n) <= sum(b[k] for k in 1..n)

theorem a_product_of_ratios
  let n, m : int
  let x, r : (int, int) -> real
  assume n >= 0, forall t in 1..n : forall i in 1..m : x(t + 1, i) = x(t, i)*r(t, i)
  claim forall i in 1..m : x(n + 1, i) = x(1, i)*prod(r(t, i) for t in 1..n)

theorem union_bound
  let H : finite_set
  let X : H -> random(real)
  let c : H -> real
  claim P(exists h in H : X(h) >= c(h)) <= sum(P(X(h) >= c(h)) for h in H)

theorem the_mean_is_below_the_root_mean_square
  let X : random(real)
  claim E(X) <= sqrt(E(X^2))
