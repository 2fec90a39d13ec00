# Higher moments of a bounded value.

theorem a_higher_moment
  let X : random(real)
  let k : int
  assume abs(X) <= M, M > 0, k >= 2
  claim X^k <= abs(X)^k
  claim abs(X)^k <= M^(k - 2)*X^2
  claim E(X^k) <= M^(k - 2)*E(X^2)
