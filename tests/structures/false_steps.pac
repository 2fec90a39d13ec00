# False steps of the wider language. The comment above each gives a model that was worked out apart from pacsym.

# Sequences

theorem recurrence_over_all_integers
  let w, g : int -> vector
  let k : int
  assume eta > 0, k >= 1, forall t in int if t >= 1 : w[t + 1] = w[t] - eta*g[t]
  # w[1] = 0, g[1] = eta = 1, and every later g is 0: 1 against 0
  claim norm(w[k + 1]) <= norm(w[k])  # expect: refuted

theorem falling_for_ever
  let a : int -> real
  assume forall t in int : a[t + 1] <= a[t]
  assume forall t in int : a[t] >= 0
  # a = 1
  claim a[2] <= a[1]/2  # expect: refuted

theorem step_sizes_by_a_formula
  let T : int
  let eta : int -> real
  assume T >= 1, forall t in int if t >= 1 : eta[t] = 1/sqrt(t)
  # T = 2: 1.707 against 1.414
  claim sum(eta[t] for t in 1..T) <= sqrt(T)  # expect: refuted

theorem partial_sums_by_a_formula
  let n : int
  let a, S : int -> real
  assume n >= 1, forall t in int : S[t] = sum(a[i] for i in 1..t)
  # n = 1, a[1] = 1
  claim S[n] - S[n - 1] = a[n - 1]  # expect: refuted

theorem weights_with_exponentials
  let N, T : int
  let l, w : (int, int) -> real
  assume N >= 2, T >= 2, eta > 0
  assume forall t in 1..T : forall i in 1..N : 0 <= l(t, i) <= 1
  assume forall i in 1..N : w(1, i) = 1/N
  assume forall t in 1..T : forall i in 1..N : w(t + 1, i) = w(t, i)*exp(-eta*l(t, i))/sum(w(t, j)*exp(-eta*l(t, j)) for j in 1..N)
  # the first expert alone has loss 0, so its weight rises
  claim forall i in 1..N : w(T + 1, i) <= w(1, i)  # expect: refuted

theorem weights_that_add_up
  let n : int
  let p, a : int -> real
  assume n >= 3, sum(p[i] for i in 1..n) = 1, forall i in 1..n : p[i] > 0
  # p = (1/2, 1/4, 1/4), a = (1, 0, 0): 1/2 against 1/3
  claim sum(p[i]*a[i] for i in 1..n) <= sum(a[i] for i in 1..n)/n  # expect: refuted

theorem harmonic_sum_stays_small
  let n : int
  let a : int -> real
  assume n >= 1, forall t in 1..n : 0 <= a[t] <= 1/t
  # n = 11, a[t] = 1/t: 3.02
  claim sum(a[t] for t in 1..n) <= 3  # expect: refuted

theorem half_an_index
  let n : int
  let a : int -> real
  assume n >= 1
  # n = 1
  claim a[n/2] <= abs(a[n/2])  # expect: undefined

theorem largest_of_none
  let n : int
  let a : int -> real
  assume n >= 1
  # a[1] = 0
  claim max(a[i] for i in 1..n if a[i] > 0) > 0  # expect: undefined

theorem series_of_unknown_terms
  let a : int -> real
  assume forall k in int : a[k] >= 0
  # a[1] = 2, and 0 elsewhere: 4 against 2
  claim sum(a[k]^2 for k in 1..inf) <= sum(a[k] for k in 1..inf)  # expect: refuted

theorem limit_of_positive_terms
  let a : int -> real
  assume forall k in int : 0 < a[k] < 1
  # a = 1/2
  claim limit(a[n] for n to inf) = 0  # expect: refuted

# Functions of numbers and vectors

theorem bounded_everywhere
  let f, g : vector -> real
  let u : vector
  assume forall w in vector : abs(f(w) - g(w)) <= eps
  assume forall w in vector : g(u) <= g(w)
  # g = 0 and eps = 1; f is 1 at u and -1 at v
  claim forall v in vector : f(u) <= f(v) + eps  # expect: refuted

theorem suprema_over_all_vectors
  let f, g : vector -> real
  # f and g are 1 at two different points, and 0 elsewhere: 1 against 2
  claim sup(f(w) + g(w) for w in vector) = sup(f(w) for w in vector) + sup(g(w) for w in vector)  # expect: refuted

theorem minimiser_over_all_vectors
  let f, g : vector -> real
  assume forall w in vector : abs(f(w) - g(w)) <= eps
  # eps = 1; g is -1/2 at u and f 1/2; g is 0 at v and f -1; both are 1 elsewhere
  claim f(argmin(g(w) for w in vector)) <= inf(f(w) for w in vector) + eps  # expect: refuted

theorem doubling_twice
  let f : real -> real
  let y : real
  assume forall x in real : f(2*x) <= f(x) + 1
  # f(x) = min(max(x, 0), 2) and y = 1/2: 2 against 3/2
  claim f(4*y) <= f(y) + 1  # expect: refuted

theorem above_a_parabola
  let f : real -> real
  assume forall x in real : f(x) >= x^2
  # f(x) = x^2 + 1
  claim f(0) = 0  # expect: refuted

theorem minimum_of_convex_functions
  let f, g, h : real -> real
  assume convex(f), convex(g), forall x in real : h(x) = min(f(x), g(x))
  # f(x) = x, g(x) = 0
  claim convex(h)  # expect: refuted

theorem sum_of_lipschitz_functions
  let f, g, h : vector -> real
  assume lipschitz(f, L), lipschitz(g, L), forall w in vector : h(w) = f(w) + g(w)
  # f(w) = g(w) = w[1], L = 1
  claim lipschitz(h, L)  # expect: refuted

theorem a_formula_that_is_convex
  let f : real -> real
  let y : real
  assume c > 0, forall x in real : f(x) = c*x^2
  assume convex(f)
  # c = y = 1: 4 against 2
  claim f(2*y) <= 2*f(y)  # expect: refuted

theorem gradient_of_a_formula
  let f : vector -> real
  let c, w : vector
  assume forall v in vector : f(v) = norm(v - c)^2
  # w = 1, c = 0: 2 against 1
  claim grad(f, w) = w - c  # expect: refuted

theorem a_long_step_descends
  let f : vector -> real
  let w : vector
  assume beta > 0, smooth(f, beta), convex(f), 0 < eta <= 2/beta
  # f(w) = w^2, beta = 2, eta = w = 1: 1 against -1
  claim f(w - eta*grad(f, w)) <= f(w) - eta/2*norm(grad(f, w))^2  # expect: refuted

theorem growth_without_the_half
  let f : vector -> real
  let u, w : vector
  assume mu > 0, strongly_convex(f, mu), forall v in vector : f(w) <= f(v)
  # f(v) = v^2, mu = 2, w = 0, u = 1: 1 against 2
  claim f(u) - f(w) >= mu*norm(u - w)^2  # expect: refuted

theorem descent_by_gradients
  let T : int
  let f : int -> vector -> real
  let w : int -> vector
  let u : vector
  assume T >= 1, eta > 0, w[1] = 0, norm(u) <= B
  assume forall t in 1..T : convex(f[t]) and lipschitz(f[t], G)
  assume forall t in 1..T : w[t + 1] = w[t] - eta*grad(f[t], w[t])
  # T = 1, f(w) = w, u = -1, B = G = eta = 1: 1 against 1/2
  claim sum(f(t, w[t]) - f(t, u) for t in 1..T) <= B^2/(2*eta)  # expect: refuted

theorem descent_by_subgradients
  let T : int
  let f : (int, vector) -> real
  let w, g : int -> vector
  let u : vector
  assume T >= 1, eta > 0, w[1] = 0, norm(u) <= B
  assume forall t in 1..T : w[t + 1] = w[t] - eta*g[t]
  assume forall t in 1..T : forall v in vector : f(t, v) >= f(t, w[t]) + dot(g[t], v - w[t])
  # T = 1, f(v) = v, g = 1, u = -1: 1 against -1
  claim sum(f(t, w[t]) - f(t, u) for t in 1..T) <= sum(dot(g[t], w[t] + u) for t in 1..T)  # expect: refuted

theorem a_bounded_lipschitz_loss
  let phi : real -> real
  assume lipschitz(phi, 1), forall x in real : 0 <= phi(x) <= 1
  # phi(x) = min(max(x, 0), 1)
  claim abs(phi(1) - phi(0)) <= 1/2  # expect: refuted

theorem derivative_of_a_product
  let f, g : real -> real
  let x : real
  # f(x) = g(x) = x at 1: 2 against 1
  claim derivative(f(x)*g(x), x) = derivative(f(x), x)*derivative(g(x), x)  # expect: refuted

# Vectors and sets

theorem projection_is_an_isometry
  let W : set(vector)
  let v : vector
  let u in W
  assume closed(W), convex(W)
  # W = {0}, v = 1: 0 against 1
  claim norm(project(v, W) - u) = norm(v - u)  # expect: refuted

theorem projected_descent
  let T : int
  let W : set(vector)
  let w, g : int -> vector
  assume T >= 2, eta > 0, closed(W), convex(W), w[1] in W
  assume forall u in W : forall v in W : norm(u - v) <= D
  assume forall t in 1..T : w[t + 1] = project(w[t] - eta*g[t], W)
  # W from 0 to 1, D = eta = 1, w = (0, 0, 1): 1 against 1/2
  claim norm(w[T + 1] - w[1]) <= D/2  # expect: refuted

theorem a_ball_gives_half
  let v : vector
  assume B > 0
  # v = B = 1: 1 against 1/2
  claim sup(dot(w, v) for w in vector if norm(w) <= B) <= B*norm(v)/2  # expect: refuted

theorem unit_vectors_are_parallel
  let u, v : vector
  assume norm(u) = 1, norm(v) = 1, dot(u, v) > 0
  # (1, 0) and (3/5, 4/5)
  claim u = v  # expect: refuted

theorem one_norm_in_few_dimensions
  let d : int
  assume d >= 1
  let v : vector(d)
  # five coordinates, all 1: 5 against 4.47
  claim norm(v, 1) <= 2*norm(v)  # expect: refuted

theorem a_subset_has_the_same_supremum
  let Z : set
  let F, G : set(Z -> real)
  let z in Z
  assume subset(F, G)
  # F = {0}, G = {0, 1}
  claim sup(f(z) for f in G) <= sup(f(z) for f in F)  # expect: refuted

theorem measures_add
  let Z : set
  let D : law(Z)
  let A, B : set(Z)
  # A = B = Z: 1 against 2
  claim P(z in union(A, B) for z ~ D) = P(z in A for z ~ D) + P(z in B for z ~ D)  # expect: refuted

theorem a_large_set
  let H : finite_set
  let f : H -> real
  assume size(H) >= 5, forall h in H : f(h) >= 1
  # five members, f = 1: 5 against 4
  claim sum(f(h) for h in H) <= 4  # expect: refuted

theorem a_member_is_the_best
  let Z : set
  let D : law(Z)
  let F : set(Z -> real)
  let g in F
  # F = {0, 1}, g = 1
  claim E(g(z) for z ~ D) <= inf(E(f(z) for z ~ D) for f in F)  # expect: refuted

theorem supremum_over_pairs
  let A : set
  let f : A -> real
  # f = (0, 1): 1 against 0
  claim sup(f(x) - f(y) for x in A for y in A if x != y) <= 0  # expect: refuted

theorem strong_duality
  let A, B : set
  let f : (A, B) -> real
  # f is 1 on the diagonal and 0 off it: 1 against 0
  claim inf(sup(f(x, y) for x in A) for y in B) <= sup(inf(f(x, y) for y in B) for x in A)  # expect: refuted

# Laws and random values

theorem divergence_is_symmetric
  let H : set
  let Q, R : law(H)
  assume forall h in H : density(Q, h) > 0 and density(R, h) > 0
  # (1/2, 1/2) and (1/4, 3/4): 0.1438 against 0.1308
  claim E(log(density(Q, h)/density(R, h)) for h ~ Q) = E(log(density(R, h)/density(Q, h)) for h ~ R)  # expect: refuted

theorem divergence_from_any_prior
  let H : set
  let Q, R : law(H)
  # R gives nothing to a point that Q can give
  claim E(log(density(Q, h)/density(R, h)) for h ~ Q) >= 0  # expect: undefined

theorem variation_without_the_half
  let Z : set
  let Q, R : law(Z)
  # (1, 0) and (0, 1): 2 against 1
  claim integral(abs(density(Q, z) - density(R, z)) for z in Z) <= 1  # expect: refuted

theorem a_learner_is_unbiased
  let n : int
  let Z, W : set
  let D : law(Z)
  let A : (int -> Z) -> W
  let l : (W, Z) -> real
  let S ~ D^n
  assume n >= 2, forall w in W : forall z in Z : 0 <= l(w, z) <= 1
  # A returns the first draw, and l is 0 only there: 1/2 against 1/4
  claim E(E(l(A(S), z) for z ~ D)) <= E(sum(l(A(S), S[i]) for i in 1..n)/n)  # expect: refuted

theorem the_minimiser_on_a_sample
  let n : int
  let Z : set
  let H : finite_set
  let D : law(Z)
  let l : (H, Z) -> real
  let S ~ D^n
  define fit = argmin(sum(l(h, S[i]) for i in 1..n) for h in H)
  # two points, two members, each with loss 0 at its own point: 1/2 against 0
  claim E(E(l(fit, z) for z ~ D)) = E(sum(l(fit, S[i]) for i in 1..n)/n)  # expect: refuted

theorem a_random_value_is_apart_from_a_draw
  let D : law(real)
  let X : random(real)
  let z ~ D
  # X = z, a fair sign: 1 against 0
  claim E(X*z) = E(X)*E(z)  # expect: refuted

theorem stochastic_descent
  let T : int
  let D : law(vector)
  let w : int -> random(vector)
  let g ~ D^T
  assume T >= 2, eta > 0, w[1] = 0, E(v for v ~ D) = 0
  assume forall t in 1..T : w[t + 1] = w[t] - eta*g[t]
  # T = 2, fair signs, eta = 1: 2 against 1
  claim E(norm(w[T + 1])^2) <= eta^2*E(norm(v)^2 for v ~ D)  # expect: refuted

theorem martingale_steps_are_independent
  let X, Y : random(real)
  assume E(X) = 0, E(Y given X) = 0
  # X is -1, 0 or 1 alike, and Y is X times a fair sign: 2/3 against 4/9
  claim E(X^2*Y^2) = E(X^2)*E(Y^2)  # expect: refuted

theorem conditioning_turned_round
  let X, Y : random(real)
  assume P(X > 0) > 0, P(Y > 0) > 0
  # X = 1, Y a fair sign: 1 against 1/2
  claim P(X > 0 given Y > 0) = P(Y > 0 given X > 0)  # expect: refuted

theorem conditioning_on_nothing
  let X, Y : random(real)
  # Y = 0
  claim E(X given Y > 0) <= E(abs(X) given Y > 0)  # expect: undefined

theorem chebyshev_with_a_half
  let X : random(real)
  assume t > 0, E(X) = mu, Var(X) = sigma^2
  # a fair sign, t = sigma = 1: 1 against 1/2
  claim P(abs(X - mu) >= t) <= sigma^2/(2*t^2)  # expect: refuted

theorem hoeffding_lemma_with_sixteen
  let X : random(real)
  assume a <= X <= b, E(X) = 0, t > 0
  # a fair sign, t = 1: 1.543 against 1.284
  claim E(exp(t*X)) <= exp(t^2*(b - a)^2/16)  # expect: refuted

theorem hoeffding_with_four
  let n : int
  assume 0 <= p <= 1, eps > 0
  let X ~ Bernoulli(p)^n
  # n = 1, p = eps = 1/2: 1/2 against 1/e
  claim P(sum(X[i] for i in 1..n)/n - p >= eps) <= exp(-4*n*eps^2)  # expect: refuted

theorem maximal_inequality_with_a_cube
  let n : int
  let X : int -> random(real)
  assume n >= 2, sigma > 0
  assume forall i in 1..n : E(X[i]) = 0 and subgaussian(X[i], sigma)
  # n = 2, X[2] = -X[1] is 1/2 or -1/2, sigma = 1/2: 0.5 against 0.29
  claim E(max(X[i] for i in 1..n)) <= sigma^2*sqrt(2*log(n))  # expect: refuted

theorem variance_of_an_average
  let n : int
  let X : int -> random(real)
  assume n >= 2, forall i in 1..n : Var(X[i]) = v
  assume forall i in 1..n : forall j in 1..n if i != j : independent(X[i], X[j])
  # n = 2, fair signs: 1/2 against 1/4
  claim Var(sum(X[i] for i in 1..n)/n) = v/n^2  # expect: refuted

theorem a_draw_past_the_last
  let n : int
  let s ~ signs^n
  claim E(s[n + 1]) = 0  # expect: undefined

theorem tail_formula_without_a_sign
  let X : random(real)
  # X = -1: -1 against 0
  claim E(X) = integral(P(X > t) for t from 0 to inf)  # expect: refuted

theorem a_posterior_that_has_seen_the_data
  let Z, H : set
  let D : law(Z)
  let Q : Z -> law(H)
  let l : (H, Z) -> real
  let y, z ~ D
  # Q(z) is the member with loss 0 at z and 1 at the other point: 1/2 against 0
  claim E(E(l(h, y) for h ~ Q(z))) <= E(E(l(h, z) for h ~ Q(z)))  # expect: refuted

# The sorts of format 1

theorem a_value_between
  let f : function
  assume 0 < f(1) < 1/2
  # f = 1/3
  claim f(1) < 1/4  # expect: refuted

theorem a_function_of_two_numbers
  let f : function
  # f(x, y) = x
  claim f(1, 2) = f(2, 1)  # expect: refuted

theorem a_reverse_markov
  let Z : random
  assume 0 <= Z <= 1, E(Z) >= 1/4
  # Z is 1 with probability 1/6, and otherwise 1/10
  claim P(Z >= 1/8) >= 1/5  # expect: refuted
