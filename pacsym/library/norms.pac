# The three norms.

theorem hoelder
  let u, v : vector
  claim abs(dot(u, v)) <= norm(u, 1)*norm(v, inf)

theorem norms_in_order
  let v : vector
  claim norm(v, inf) <= norm(v)

theorem longest_in_the_first_norm
  let v : vector
  claim norm(v) <= norm(v, 1)

# The supremum of a linear function on a ball is the radius times the dual norm.

theorem euclidean_ball
  let u : vector
  assume B >= 0
  claim sup(dot(w, u) for w in vector if norm(w) <= B) = B*norm(u)

theorem euclidean_ball_in_size
  let u : vector
  assume B >= 0
  claim sup(abs(dot(w, u)) for w in vector if norm(w) <= B) = B*norm(u)

axiom first_norm_ball
  source "Boyd and Vandenberghe, Convex Optimization (2004), appendix A.1.6"
  let u : vector
  assume B >= 0
  claim sup(dot(w, u) for w in vector if norm(w, 1) <= B) = B*norm(u, inf)
  claim sup(abs(dot(w, u)) for w in vector if norm(w, 1) <= B) = B*norm(u, inf)

axiom maximum_norm_ball
  source "Boyd and Vandenberghe, Convex Optimization (2004), appendix A.1.6"
  let u : vector
  assume B >= 0
  claim sup(dot(w, u) for w in vector if norm(w, inf) <= B) = B*norm(u, 1)
  claim sup(abs(dot(w, u)) for w in vector if norm(w, inf) <= B) = B*norm(u, 1)
