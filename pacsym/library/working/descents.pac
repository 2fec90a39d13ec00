# Projections and gradient steps.

use "../convexity.pac"

theorem two_projections
  let W : set(vector)
  let u, v : vector
  assume closed(W), convex(W)
  define a = project(u, W)
  define b = project(v, W)
  claim dot(u - a, b - a) <= 0
  claim dot(v - b, a - b) <= 0
  claim norm(u - v)^2 = norm(a - b)^2 + norm(u - a - (v - b))^2 - 2*dot(u - a, b - a) - 2*dot(v - b, a - b)
  claim norm(a - b)^2 + norm(u - a - (v - b))^2 <= norm(u - v)^2
  claim norm(a - b)^2 <= norm(u - v)^2

theorem one_gradient_step
  let f : vector -> real
  let w : vector
  assume smooth(f, beta), beta > 0, forall v in vector : f(v) >= low
  claim f(w - grad(f, w)/beta) <= f(w) - norm(grad(f, w))^2/(2*beta)
  claim low <= f(w - grad(f, w)/beta)
  claim norm(grad(f, w))^2 <= 2*beta*(f(w) - low)
