# What a projection does to distances, and how large the gradient of a smooth function can be.

use "working/descents.pac"

theorem projection_is_nearer
  let W : set(vector)
  let u, v : vector
  assume closed(W), convex(W), u in W
  claim norm(project(v, W) - u)^2 <= norm(v - u)^2

theorem projection_contracts
  let W : set(vector)
  let u, v : vector
  assume closed(W), convex(W)
  claim norm(project(u, W) - project(v, W))^2 <= norm(u - v)^2 by two_projections

theorem gradient_below_the_gap
  let f : vector -> real
  let w : vector
  assume smooth(f, beta), beta > 0, forall v in vector : f(v) >= low
  claim norm(grad(f, w))^2 <= 2*beta*(f(w) - low) by one_gradient_step
