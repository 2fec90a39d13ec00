# The three norms.

theorem hoelder
  let u, v : vector
  claim abs(dot(u, v)) <= norm(u, 1)*norm(v, inf)

theorem norms_in_order
  let v : vector
  claim norm(v, inf) <= norm(v)
