# Convex, Lipschitz and smooth functions, and convex sets. Each fact stands once for vectors and once for numbers.
# A step that has one of these conditions takes in the facts about it, for all values of their variables.

theorem lipschitz_bound
  let f : vector -> real
  let u, w : vector
  assume lipschitz(f, L)
  claim abs(f(u) - f(w)) <= L*norm(u - w)

theorem lipschitz_bound_on_the_line
  let f : real -> real
  let u, w : real
  assume lipschitz(f, L)
  claim abs(f(u) - f(w)) <= L*abs(u - w)

theorem smooth_gradient
  let f : vector -> real
  let u, w : vector
  assume smooth(f, beta)
  claim norm(grad(f, u) - grad(f, w)) <= beta*norm(u - w)

theorem smooth_gradient_on_the_line
  let f : real -> real
  let u, w : real
  assume smooth(f, beta)
  claim abs(grad(f, u) - grad(f, w)) <= beta*abs(u - w)

axiom supporting_line
  source "Rockafellar, Convex Analysis (1970), section 23"
  let f : vector -> real
  let u, w : vector
  assume convex(f)
  claim f(u) >= f(w) + dot(subgradient(f, w), u - w)

axiom supporting_line_on_the_line
  source "Rockafellar, Convex Analysis (1970), section 23"
  let f : real -> real
  let u, w : real
  assume convex(f)
  claim f(u) >= f(w) + subgradient(f, w)*(u - w)

axiom above_the_tangent
  source "Rockafellar, Convex Analysis (1970), section 25"
  let f : vector -> real
  let u, w : vector
  assume convex(f)
  claim f(u) >= f(w) + dot(grad(f, w), u - w)

axiom above_the_tangent_on_the_line
  source "Rockafellar, Convex Analysis (1970), section 25"
  let f : real -> real
  let u, w : real
  assume convex(f)
  claim f(u) >= f(w) + grad(f, w)*(u - w)

axiom below_the_tangent
  source "Rockafellar, Convex Analysis (1970), section 25"
  let f : vector -> real
  let u, w : vector
  assume concave(f)
  claim f(u) <= f(w) + dot(grad(f, w), u - w)

axiom below_the_tangent_on_the_line
  source "Rockafellar, Convex Analysis (1970), section 25"
  let f : real -> real
  let u, w : real
  assume concave(f)
  claim f(u) <= f(w) + grad(f, w)*(u - w)

axiom covering_line
  source "Rockafellar, Convex Analysis (1970), section 23"
  let f : vector -> real
  let u, w : vector
  assume concave(f)
  claim f(u) <= f(w) + dot(subgradient(f, w), u - w)

axiom covering_line_on_the_line
  source "Rockafellar, Convex Analysis (1970), section 23"
  let f : real -> real
  let u, w : real
  assume concave(f)
  claim f(u) <= f(w) + subgradient(f, w)*(u - w)

axiom strong_convexity
  source "Nesterov, Introductory Lectures on Convex Optimization (2004), section 2.1"
  let f : vector -> real
  let u, w : vector
  assume strongly_convex(f, mu), mu >= 0
  claim f(u) >= f(w) + dot(subgradient(f, w), u - w) + mu/2*norm(u - w)^2

axiom strong_convexity_on_the_line
  source "Nesterov, Introductory Lectures on Convex Optimization (2004), section 2.1"
  let f : real -> real
  let u, w : real
  assume strongly_convex(f, mu), mu >= 0
  claim f(u) >= f(w) + subgradient(f, w)*(u - w) + mu/2*abs(u - w)^2

axiom strong_tangent
  source "Nesterov, Introductory Lectures on Convex Optimization (2004), section 2.1"
  let f : vector -> real
  let u, w : vector
  assume strongly_convex(f, mu)
  claim f(u) >= f(w) + dot(grad(f, w), u - w) + mu/2*norm(u - w)^2

axiom strong_tangent_on_the_line
  source "Nesterov, Introductory Lectures on Convex Optimization (2004), section 2.1"
  let f : real -> real
  let u, w : real
  assume strongly_convex(f, mu)
  claim f(u) >= f(w) + grad(f, w)*(u - w) + mu/2*abs(u - w)^2

axiom quadratic_growth
  source "Nesterov, Introductory Lectures on Convex Optimization (2004), section 2.1"
  let f : vector -> real
  let u, w : vector
  assume strongly_convex(f, mu), forall v in vector : f(w) <= f(v)
  claim f(u) >= f(w) + mu/2*norm(u - w)^2

axiom quadratic_growth_on_the_line
  source "Nesterov, Introductory Lectures on Convex Optimization (2004), section 2.1"
  let f : real -> real
  let u, w : real
  assume strongly_convex(f, mu), forall v in real : f(w) <= f(v)
  claim f(u) >= f(w) + mu/2*abs(u - w)^2

axiom descent_lemma
  source "Nesterov, Introductory Lectures on Convex Optimization (2004), section 2.1"
  let f : vector -> real
  let u, w : vector
  assume smooth(f, beta)
  claim f(u) <= f(w) + dot(grad(f, w), u - w) + beta/2*norm(u - w)^2
  claim f(u) >= f(w) + dot(grad(f, w), u - w) - beta/2*norm(u - w)^2

axiom descent_lemma_on_the_line
  source "Nesterov, Introductory Lectures on Convex Optimization (2004), section 2.1"
  let f : real -> real
  let u, w : real
  assume smooth(f, beta)
  claim f(u) <= f(w) + grad(f, w)*(u - w) + beta/2*abs(u - w)^2
  claim f(u) >= f(w) + grad(f, w)*(u - w) - beta/2*abs(u - w)^2

axiom cocoercivity
  source "Nesterov, Introductory Lectures on Convex Optimization (2004), section 2.1"
  let f : vector -> real
  let u, w : vector
  assume smooth(f, beta), convex(f), beta > 0
  claim f(u) >= f(w) + dot(grad(f, w), u - w) + norm(grad(f, u) - grad(f, w))^2/(2*beta)

axiom cocoercivity_on_the_line
  source "Nesterov, Introductory Lectures on Convex Optimization (2004), section 2.1"
  let f : real -> real
  let u, w : real
  assume smooth(f, beta), convex(f), beta > 0
  claim f(u) >= f(w) + grad(f, w)*(u - w) + abs(grad(f, u) - grad(f, w))^2/(2*beta)

axiom bounded_gradient
  source "Nesterov, Introductory Lectures on Convex Optimization (2004), section 2.1"
  let f : vector -> real
  let w : vector
  assume lipschitz(f, L)
  claim norm(grad(f, w)) <= L

axiom bounded_gradient_on_the_line
  source "Nesterov, Introductory Lectures on Convex Optimization (2004), section 2.1"
  let f : real -> real
  let w : real
  assume lipschitz(f, L)
  claim abs(grad(f, w)) <= L

axiom flat_at_a_minimum
  source "Fermat's rule: Nesterov, Introductory Lectures on Convex Optimization (2004), section 2.1"
  let f : vector -> real
  let w : vector
  assume forall v in vector : f(w) <= f(v)
  claim norm(grad(f, w)) = 0

axiom flat_at_a_minimum_on_the_line
  source "Fermat's rule: Nesterov, Introductory Lectures on Convex Optimization (2004), section 2.1"
  let f : real -> real
  let w : real
  assume forall v in real : f(w) <= f(v)
  claim abs(grad(f, w)) = 0

axiom projection
  source "Rockafellar, Convex Analysis (1970), section 31"
  let W : set(vector)
  let u, v : vector
  assume closed(W), convex(W)
  claim project(v, W) in W
  claim u in W => dot(v - project(v, W), u - project(v, W)) <= 0

axiom projection_on_the_line
  source "Rockafellar, Convex Analysis (1970), section 31"
  let W : set(real)
  let u, v : real
  assume closed(W), convex(W)
  claim project(v, W) in W
  claim u in W => (v - project(v, W))*(u - project(v, W)) <= 0

theorem member_of_a_subset
  let Z : set
  let A, B : set(Z)
  let z : Z
  assume subset(A, B), z in A
  claim z in B
