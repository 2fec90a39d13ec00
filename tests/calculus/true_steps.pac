# Textbook facts, model-written. Each is proved on its own, without the claims before it.

theorem sequences
  let n, m, k : int
  let a, b, c, p, q : int -> real
  let A : (int, int) -> real
  assume n >= 1, m >= 1, 1 <= k <= n
  claim sum(a[i] for i in 1..n) = sum(a[n + 1 - i] for i in 1..n)
  claim sum(a[i] for i in 1..n + m) = sum(a[i] for i in 1..n) + sum(a[n + j] for j in 1..m)
  claim sum(a[i] for i in 1..2*n) = sum(a[2*i] + a[2*i - 1] for i in 1..n)
  claim sum(a[i] for i in 1..n) = a[k] + sum(a[i] for i in 1..n if i != k)
  claim sum(a[i] for i in 1..n) = sum(a[i] for i in 1..k) + sum(a[i] for i in k + 1..n)
  claim sum(a[t]*(b[t + 1] - b[t]) for t in 1..n) = a[n + 1]*b[n + 1] - a[1]*b[1] - sum(b[t + 1]*(a[t + 1] - a[t]) for t in 1..n)
  claim sum(sum(A(i, j) for j in 1..i) for i in 1..n) = sum(sum(A(i, j) for i in j..n) for j in 1..n)
  claim sum((a[i] - a[j])^2 for i in 1..n for j in 1..n) = 2*n*sum(a[i]^2 for i in 1..n) - 2*sum(a[i] for i in 1..n)^2
  claim sum(abs(a[i]) for i in 1..n) <= sqrt(n*sum(a[i]^2 for i in 1..n))
  claim sqrt(sum(a[i]^2 for i in 1..n)) <= sum(abs(a[i]) for i in 1..n)
  claim max(abs(a[i]) for i in 1..n) <= sqrt(sum(a[i]^2 for i in 1..n))
  claim abs(sum(a[i]*b[i] for i in 1..n)) <= max(abs(a[i]) for i in 1..n)*sum(abs(b[i]) for i in 1..n)
  claim abs(max(a[i] for i in 1..n) - max(b[i] for i in 1..n)) <= max(abs(a[i] - b[i]) for i in 1..n)
  claim max(a[i] for i in 1..n) <= log(sum(exp(a[i]) for i in 1..n))
  claim log(sum(exp(a[i]) for i in 1..n)) <= max(a[i] for i in 1..n) + log(n)
  claim max(min(A(i, j) for j in 1..m) for i in 1..n) <= min(max(A(i, j) for i in 1..n) for j in 1..m)
  claim sqrt(sum((a[i] + b[i])^2 for i in 1..n)) <= sqrt(sum(a[i]^2 for i in 1..n)) + sqrt(sum(b[i]^2 for i in 1..n))
  claim sum((a[i] - sum(a[j] for j in 1..n)/n)^2 for i in 1..n) <= sum((a[i] - b[1])^2 for i in 1..n)
  claim exists i in 1..n : a[i] >= sum(a[j] for j in 1..n)/n
  claim max(a[i] for i in 1..k) <= max(a[i] for i in 1..n)
  claim max(a[i] for i in 1..n + 1) = max(max(a[i] for i in 1..n), a[n + 1])
  claim abs(a[n + 1] - a[1]) <= sum(abs(a[t + 1] - a[t]) for t in 1..n)
  claim prod(1 + a[i]^2 for i in 1..n) <= exp(sum(a[i]^2 for i in 1..n))
  claim sum(1/t for t in 1..n)*a[1]^2 <= (1 + log(n))*a[1]^2
  claim sum(a[1]^2/sqrt(t) for t in 1..n) <= 2*a[1]^2*sqrt(n)
  claim max(abs(sum(A(i, j)*b[j] for j in 1..m)) for i in 1..n) <= max(sum(abs(A(i, j))*abs(b[j]) for j in 1..m) for i in 1..n)

theorem weights
  let n : int
  let a, p, q : int -> real
  assume n >= 1, forall i in 1..n : p[i] > 0, forall i in 1..n : q[i] > 0, sum(p[i] for i in 1..n) = 1, sum(q[i] for i in 1..n) = 1
  claim sum(p[i]*log(p[i]/q[i]) for i in 1..n) >= 0
  claim -sum(p[i]*log(p[i]) for i in 1..n) <= log(n)
  claim sum(p[i]*a[i] for i in 1..n) <= max(a[i] for i in 1..n)
  claim exp(sum(p[i]*a[i] for i in 1..n)) <= sum(p[i]*exp(a[i]) for i in 1..n)
  claim sum(p[i]*a[i] for i in 1..n)^2 <= sum(p[i]*a[i]^2 for i in 1..n)
  claim sum(p[i]^2 for i in 1..n) >= 1/n
  claim forall i in 1..n : p[i] <= 1
  claim sum(min(p[i], q[i]) for i in 1..n) = 1 - sum(abs(p[i] - q[i]) for i in 1..n)/2
  claim sum(sqrt(p[i]*q[i]) for i in 1..n) <= 1
  claim prod(p[i] for i in 1..n)^(1/n) <= 1/n
  claim prod(1 - p[i] for i in 1..n) <= exp(-1)
  claim sum(p[i]*a[i] for i in 1..n) <= sum(p[i]*log(p[i]/q[i]) for i in 1..n) + log(sum(q[i]*exp(a[i]) for i in 1..n))

theorem recurrences
  let n : int
  let a, b, c, d : int -> real
  assume n >= 0, 0 < r < 1, C >= 0
  assume forall t in 0..n - 1 : a[t + 1] <= r*a[t]
  assume forall t in 1..n : b[t] <= r*b[t - 1] + C
  assume forall t in int : t >= 0 => c[t + 1] = c[t] + d[t]
  claim a[n] <= r^n*a[0]
  claim b[n] <= r^n*b[0] + C/(1 - r)
  claim c[n] = c[0] + sum(d[t] for t in 0..n - 1)

theorem vectors
  let n, d : int
  let u, v, w : vector
  let x : int -> vector
  let y : vector(d)
  assume n >= 1, B >= 0
  claim norm(u + v)^2 <= 2*norm(u)^2 + 2*norm(v)^2
  claim abs(norm(u) - norm(v)) <= norm(u - v)
  claim dot(u, v) <= norm(u)^2/(2*(B + 1)) + (B + 1)*norm(v)^2/2
  claim norm(sum(x[i] for i in 1..n)/n)^2 <= sum(norm(x[i])^2 for i in 1..n)/n
  claim sup(dot(z, u) for z in vector if norm(z) <= B) = B*norm(u)
  claim sup(dot(z, u) for z in vector if norm(z, 1) <= B) = B*norm(u, inf)
  claim sup(dot(z, u) for z in vector if norm(z, inf) <= B) = B*norm(u, 1)
  claim sup(abs(dot(z, u)) for z in vector if norm(z) <= B) = B*norm(u)
  claim sup(dot(z, u) - norm(z)^2/2 for z in vector) = norm(u)^2/2
  claim norm(u) <= norm(u, 1)
  claim norm(y, 1) <= sqrt(d)*norm(y)
  claim norm(y) <= sqrt(d)*norm(y, inf)
  claim norm(u)^2 <= norm(u, 1)*norm(u, inf)
  claim norm(u - w) <= norm(u - v) + norm(v - w)
  claim norm(u + v + w)^2 <= 3*(norm(u)^2 + norm(v)^2 + norm(w)^2)

theorem convexity
  let n : int
  let f, g : vector -> real
  let u, v : vector
  let w : int -> vector
  let W : set(vector)
  let V : random(vector)
  assume n >= 1, convex(f), closed(W), convex(W), v in W, beta > 0, smooth(g, beta)
  claim f(sum(w[t] for t in 1..n)/n) <= sum(f(w[t]) for t in 1..n)/n
  claim f(E(V)) <= E(f(V))
  claim f((u + v)/2) <= (f(u) + f(v))/2
  claim dot(grad(f, u) - grad(f, v), u - v) >= 0
  claim norm(project(u, W) - v) <= norm(u - v)
  claim norm(project(u, W) - project(w[1], W)) <= norm(u - w[1])
  claim g(u - grad(g, u)/beta) <= g(u) - norm(grad(g, u))^2/(2*beta)
  claim grad(f, u) = 0 => f(u) <= f(v)

theorem chance
  let n : int
  let X, Y : random(real)
  let Z : int -> random(real)
  let A : set
  let U : random(A)
  assume n >= 1, t > 0
  claim E(abs(X)) <= E(X^2)^(1/2)
  claim Var(X + Y) <= 2*Var(X) + 2*Var(Y)
  claim Var(X) <= E((X - t)^2)
  claim P(abs(X - E(X)) >= t) <= Var(X)/t^2
  claim P(exp(X) <= E(exp(X))/t) >= 1 - t
  claim P(X + Y >= 2*t) <= P(X >= t) + P(Y >= t)
  claim P(forall i in 1..n : Z[i] <= t) >= 1 - sum(P(Z[i] > t) for i in 1..n)
  claim E(max(X, Y)) >= max(E(X), E(Y))
  claim Var(E(Y given U)) <= Var(Y)
  claim Var(Y) = E(Var(Y given U)) + Var(E(Y given U))
  claim E(abs(E(Y given U))) <= E(abs(Y))
  claim E((Y - E(Y given U))^2) <= Var(Y)
  claim sqrt(E((X + Y)^2)) <= sqrt(E(X^2)) + sqrt(E(Y^2))
  claim E(X) <= log(E(exp(t*X)))/t
  claim E(X) <= t + E(X*indicator(X > t))
  claim abs(E(X) - E(Y)) <= E(abs(X - Y))
  claim subgaussian(X, t) => P(X - E(X) <= -t) <= exp(-1/2)
  claim independent(X, Y) => Var(X - Y) = Var(X) + Var(Y)
  claim E(max(abs(Z[i]) for i in 1..n)) <= sqrt(sum(E(Z[i]^2) for i in 1..n))
  claim P(X >= t) <= inf(exp(-s*t)*E(exp(s*X)) for s in real if s >= 0)

theorem draws
  let n : int
  let Z : set
  let D, Q : law(Z)
  let f : Z -> real
  let F, G : set(Z -> real)
  let a : int -> real
  let x : int -> vector
  let S ~ D^n
  let s ~ signs^n
  assume forall z in Z : 0 <= f(z) <= 1, eps > 0
  claim Var(sum(f(S[i]) for i in 1..n)/n) = Var(f(z) for z ~ D)/n
  claim Var(f(z) for z ~ D) <= 1/4
  claim E(abs(sum(s[i] for i in 1..n))) <= sqrt(n)
  claim E(abs(1/n*sum(s[i] for i in 1..n))) <= E((1/n*sum(s[i] for i in 1..n))^2)^(1/2)
  claim E(norm(sum(s[i]*x[i] for i in 1..n))) <= sqrt(sum(norm(x[i])^2 for i in 1..n))
  claim P(forall i in 1..n : f(S[i]) = 0) <= exp(-n*P(f(z) != 0 for z ~ D))
  claim E(sup(sum(s[i]*g(S[i]) for i in 1..n) for g in F)) >= 0
  claim E(sup(sum(s[i]*(g(S[i]) + 3) for i in 1..n) for g in F)) = E(sup(sum(s[i]*g(S[i]) for i in 1..n) for g in F))
  claim subset(F, G) => E(sup(sum(s[i]*g(S[i]) for i in 1..n) for g in F)) <= E(sup(sum(s[i]*g(S[i]) for i in 1..n) for g in G))
  claim E(sup(sup(sum(s[i]*(g(S[i]) + h(S[i])) for i in 1..n) for h in G) for g in F)) = E(sup(sum(s[i]*g(S[i]) for i in 1..n) for g in F)) + E(sup(sum(s[i]*h(S[i]) for i in 1..n) for h in G))
  claim P(abs(sum(f(S[i]) for i in 1..n)/n - E(f(z) for z ~ D)) >= eps) <= 1/(4*n*eps^2)
  claim P(sum(f(S[i]) for i in 1..n)/n - E(f(z) for z ~ D) >= eps) <= exp(-2*n*eps^2)

theorem union_bound
  let H : finite_set
  let Lh : H -> random(real)
  let L : H -> real
  let eps : real
  claim P(exists h in H : abs(Lh(h) - L(h)) >= eps) <= sum(P(abs(Lh(h) - L(h)) >= eps) for h in H)

theorem symmetrisation_steps
  let Z : set
  let D : law(Z)
  let n : int
  let F : set(Z -> real)
  assume n >= 1
  claim E(E(E(sup(1/n*sum(s[i]*(f(z[i]) - f(y[i])) for i in 1..n) for f in F) for s ~ signs^n) for y ~ D^n) for z ~ D^n) <= E(E(E(sup(1/n*sum(s[i]*f(z[i]) for i in 1..n) for f in F) + sup(1/n*sum(-s[i]*f(y[i]) for i in 1..n) for f in F) for s ~ signs^n) for y ~ D^n) for z ~ D^n)
  claim E(E(E(sup(1/n*sum(s[i]*f(z[i]) for i in 1..n) for f in F) + sup(1/n*sum(-s[i]*f(y[i]) for i in 1..n) for f in F) for s ~ signs^n) for y ~ D^n) for z ~ D^n) = 2*E(E(sup(1/n*sum(s[i]*f(z[i]) for i in 1..n) for f in F) for s ~ signs^n) for z ~ D^n)
  claim E(sup(1/n*sum(f(z[i]) for i in 1..n) - E(f(u) for u ~ D) for f in F) for z ~ D^n) <= E(E(sup(1/n*sum(f(z[i]) - f(y[i]) for i in 1..n) for f in F) for y ~ D^n) for z ~ D^n)

theorem best_rate
  let n : int
  let sigma : int -> real
  assume n >= 1, t >= 0, sum(sigma[i]^2 for i in 1..n) != 0
  claim inf(l^2*sum(sigma[i]^2/2 for i in 1..n) - l*t for l in real if l >= 0) = -(t^2/(2*sum(sigma[i]^2 for i in 1..n)))
  claim log(exp(t*sigma[1]) - t*sigma[1]) <= t^2*sigma[1]^2

theorem balls
  let n : int
  let x : int -> vector
  let y : int -> real
  assume n >= 1, B > 0
  claim E(sup(1/n*sum(s[i]*dot(w, x[i]) for i in 1..n) for w in vector if norm(w) <= B) for s ~ signs^n) = E(sup(dot(w, 1/n*sum(s[i]*x[i] for i in 1..n)) for w in vector if norm(w) <= B) for s ~ signs^n)
  claim E(sup(dot(w, 1/n*sum(s[i]*x[i] for i in 1..n)) for w in vector if norm(w) <= B) for s ~ signs^n) = B/n*E(norm(sum(s[i]*x[i] for i in 1..n)) for s ~ signs^n)
  claim sup(1/n*sum(y[i]*dot(w, x[i]) for i in 1..n) for w in vector if norm(w, 1) <= B) = sup(dot(w, 1/n*sum(y[i]*x[i] for i in 1..n)) for w in vector if norm(w, 1) <= B)
  claim sup(dot(w, 1/n*sum(y[i]*x[i] for i in 1..n)) for w in vector if norm(w, 1) <= B) = B/n*norm(sum(y[i]*x[i] for i in 1..n), inf)
  claim E(norm(sum(s[i]*x[i] for i in 1..n)) for s ~ signs^n) <= sqrt(E(norm(sum(s[i]*x[i] for i in 1..n))^2 for s ~ signs^n))

theorem size_of_a_subset
  let Z : set
  let H, G : finite_set(Z)
  let m : int
  assume subset(G, H)
  claim sum(exp(-m) for h in G) <= size(H)*exp(-m)

theorem sub_gaussian_tails
  let X : random(real)
  assume subgaussian(X, sigma), t > 0, sigma != 0, E(X) = mu
  claim P(X - mu <= -t) <= exp(-t^2/(2*sigma^2))
  claim P(X - E(X) >= t) <= exp(-t^2/(2*sigma^2))
  claim P(abs(X - mu) >= t) <= 2*exp(-t^2/(2*sigma^2))

theorem steps_of_regret_bounds
  let T, m, d, k, l : int
  let w, x : int -> vector
  let u : vector
  let X : int -> random(real)
  let c : int -> int
  assume T >= 1, lam > 0, m >= 1, d >= 1, 0 <= l <= m, 1 <= c[k] <= T
  claim -lam*T*norm(w[T + 1] - u)^2/2 + sum(1/(lam*t) for t in 1..T)*lam^2 <= lam^2*(1 + log(T))/lam
  claim sum(binomial(m - 1, i) for i in 0..d) + sum(binomial(m - 1, i) for i in 0..d - 1) = 1 + sum(binomial(m - 1, i) for i in 1..d) + sum(binomial(m - 1, i - 1) for i in 1..d)
  claim norm(u)^2 + lam^2*norm(x[c[k]])^2 <= norm(u)^2 + lam^2*max(norm(x[j])^2 for j in 1..T)
  claim abs(E(X[min(T, m)]) - E(X[T])) <= E(abs(X[min(T, m)] - X[T]))
  claim prod((m - i)/(2*m - i) for i in 0..l - 1) <= prod(1/2 for i in 0..l - 1)

theorem markov_for_a_prior
  let Z, H : set
  let D : law(Z)
  let p : law(H)
  let m : int
  let phi : (H, int -> Z) -> real
  assume m >= 1, 0 < delta
  claim P(E(exp(phi(h, S)) for h ~ p) <= 1/delta*E(E(exp(phi(h, T)) for h ~ p) for T ~ D^m) for S ~ D^m) >= 1 - delta

theorem bounded_losses
  let n : int
  let Z, H : set
  let D : law(Z)
  let l : (H, Z) -> real
  let g : Z -> real
  let h in H
  let S ~ D^n
  assume eps > 0, a < b, forall k in H : forall z in Z : 0 <= l(k, z) <= 1, forall z in Z : a <= g(z) <= b
  claim P(abs(sum(l(h, S[i]) for i in 1..n)/n - E(l(h, z) for z ~ D)) > eps) <= 2*exp(-2*n*eps^2)
  claim P(E(l(h, z) for z ~ D) >= sum(l(h, S[i]) for i in 1..n)/n + eps) <= exp(-2*n*eps^2)
  claim P(sum(g(S[i]) - E(g(z) for z ~ D) for i in 1..n) >= eps) <= exp(-2*eps^2/(n*(b - a)^2))
  claim P(1/n*sum(indicator(g(S[i]) > 0) for i in 1..n) - P(g(z) > 0 for z ~ D) >= eps) <= exp(-2*n*eps^2)

theorem densities
  let Z : set
  let p, q : law(Z)
  let f : Z -> real
  assume forall z in Z : density(p, z) > 0
  define KL = E(log(density(q, z)/density(p, z)) for z ~ q)
  define N = E(exp(f(z)) for z ~ p)
  claim KL >= 0
  claim E(f(z) for z ~ q) <= KL + log(N)
  claim E(f(z) for z ~ q) - KL = E(log(density(p, z)/density(q, z)*exp(f(z))) for z ~ q)
  claim E(log(density(p, z)/density(q, z)*exp(f(z))) for z ~ q) <= log(E(density(p, z)/density(q, z)*exp(f(z)) for z ~ q))
  assume forall z in Z : density(q, z) > 0
  claim E(density(p, z)/density(q, z)*exp(f(z)) for z ~ q) = N
  claim KL >= 0
  claim E(f(z) for z ~ q) <= KL + log(N)
  claim integral(min(density(p, z), density(q, z)) for z in Z) = 1 - integral(abs(density(p, z) - density(q, z)) for z in Z)/2
  claim integral((sqrt(density(p, z)) - sqrt(density(q, z)))^2 for z in Z) <= integral(abs(density(p, z) - density(q, z)) for z in Z)
  claim P(f(z) > 0 for z ~ p) + P(f(z) <= 0 for z ~ q) >= integral(min(density(p, z), density(q, z)) for z in Z)

theorem quantified_assumption
  let f : function
  assume forall i in 1..3 : f(i) >= 0
  claim f(2) >= 0

theorem two_valued_variable
  let X : random
  assume X^2 = 1, E(X) = 0
  claim E(exp(X)) = cosh(1)

theorem primed_index
  let n' : int
  assume n' >= 0
  claim sum(i for i in 1..n') = n'*(n' + 1)/2

theorem an_update
  let t : int
  let w, g : int -> vector
  assume w[t + 1] = w[t] - eta*g[t]
  claim norm(w[t + 1])^2 = norm(w[t])^2 - 2*eta*dot(w[t], g[t]) + eta^2*norm(g[t])^2

theorem one_member_changed
  let Z : set
  let n, i : int
  let z, y : int -> Z
  let v : Z
  let f : Z -> real
  assume 1 <= i <= n, y[i] = v, forall j in int if j != i : y[j] = z[j]
  claim sum(f(z[j]) for j in 1..n) - sum(f(y[j]) for j in 1..n) = f(z[i]) - f(v)

theorem iid
  let n : int
  let D : law(real)
  let X ~ D^n
  let Y : random(real)
  assume t > 0, (forall i in 1..n : E(X[i]) = mu), (forall i in 1..n : Var(X[i]) = sigma^2)
  claim E(1/n*sum(X[i] for i in 1..n)) = mu
  claim Var(1/n*sum(X[i] for i in 1..n)) = sigma^2/n
  claim E((1/n*sum(X[i] for i in 1..n) - mu)^2) = sigma^2/n
  claim P(abs(1/n*sum(X[i] for i in 1..n) - mu) >= t) <= sigma^2/(n*t^2)
  claim E(sum((X[i] - sum(X[j] for j in 1..n)/n)^2 for i in 1..n)) = (n - 1)*sigma^2
  assume Y = 1/n*sum(X[i] for i in 1..n)
  claim P(abs(Y - mu) >= t) <= Var(Y)/t^2
  claim Var(Y) = sigma^2/n

theorem own_laws
  let n : int
  let D : int -> law(real)
  let p : int -> real
  let X ~ prod(D[i] for i in 1..n)
  assume t > 0, forall i in 1..n : E(X[i]) = p[i], forall i in 1..n : X[i] = 0 or X[i] = 1
  assume mu = sum(p[i] for i in 1..n)
  claim E(sum(X[i] for i in 1..n)) = mu
  claim Var(sum(X[i] for i in 1..n)) = sum(Var(X[i]) for i in 1..n)
  claim forall i in 1..n : E(exp(t*X[i])) = 1 + p[i]*(exp(t) - 1)
  claim forall i in 1..n : Var(X[i]) = p[i]*(1 - p[i])
  claim E(exp(t*sum(X[i] for i in 1..n))) = prod(E(exp(t*X[i])) for i in 1..n)
  claim (forall i in 1..n : p[i] >= 0) => prod(1 + p[i]*(exp(t) - 1) for i in 1..n) <= exp((exp(t) - 1)*mu)
  claim prod(exp(p[i]*(exp(t) - 1)) for i in 1..n) = exp((exp(t) - 1)*mu)
  claim P(sum(X[i] for i in 1..n) >= (1 + t)*mu) <= E(exp(t*sum(X[i] for i in 1..n)))/exp(t*(1 + t)*mu)

theorem coins
  let n : int
  assume 0 <= p <= 1, t > 0
  let X ~ Bernoulli(p)^n
  claim E(exp(t*X[1])) <= exp(p*(exp(t) - 1))
  claim E(exp(t*sum(X[i] for i in 1..n))) = (1 - p + p*exp(t))^n
  claim Var(sum(X[i] for i in 1..n)) = n*p*(1 - p)
  claim P(forall i in 1..n : X[i] = 0) = (1 - p)^n
  claim P(sum(X[i] for i in 1..n)/n - p >= t) <= exp(-2*n*t^2)

theorem online
  let T, N : int
  let w, g, y : int -> vector
  let u : vector
  let W : set(vector)
  let eta, a : int -> real
  let f : (int, vector) -> real
  assume T >= 1, closed(W), convex(W), u in W, forall t in 1..T : eta[t] > 0
  assume forall t in 1..T : w[t + 1] = project(w[t] - eta[t]*g[t], W)
  assume forall t in 1..T : convex(f[t]), forall t in 1..T : g[t] = grad(f[t], w[t])
  claim forall t in 1..T : norm(w[t + 1] - u)^2 <= norm(w[t] - eta[t]*g[t] - u)^2
  claim forall t in 1..T : dot(g[t], w[t] - u) <= (norm(w[t] - u)^2 - norm(w[t + 1] - u)^2)/(2*eta[t]) + eta[t]/2*norm(g[t])^2
  claim forall t in 1..T : f(t, w[t]) - f(t, u) <= dot(g[t], w[t] - u)
  claim sum((a[t] - a[t + 1])/eta[t] for t in 1..T) = a[1]/eta[1] - a[T + 1]/eta[T] + sum(a[t]*(1/eta[t] - 1/eta[t - 1]) for t in 2..T)

theorem generating
  let X : random(real)
  assume s > 0, a > 0
  claim P(X >= a) <= exp(-s*a)*E(exp(s*X))
  claim P(X <= a) <= exp(s*a)*E(exp(-s*X))
  claim P(X - E(X) > a) <= E(exp(s*(X - E(X))))/exp(s*a)

theorem bounded_and_conditional
  let n : int
  let X, Y : random(real)
  let Z : int -> random(real)
  let A : set
  let U : random(A)
  let g : A -> real
  assume n >= 1, t > 0, 0 <= X <= 1
  claim Var(X) <= E(X)
  claim Var(X) <= E(X)*(1 - E(X))
  claim P(X >= t) >= E(X) - t
  claim t < 1 => P(X > t) >= (E(X) - t)/(1 - t)
  claim E(X) >= 1/4 => P(X >= 1/8) >= 1/7
  claim E(exp(t*X)) <= 1 + (exp(t) - 1)*E(X)
  claim E(exp(t*(X - E(X)))) <= exp(t^2/8)
  claim E(X*Y) <= E(abs(Y))
  claim E(g(U)*Y) = E(g(U)*E(Y given U))
  claim E((Y - g(U))^2) >= E((Y - E(Y given U))^2)
  claim E((Y - g(U))^2) = E((Y - E(Y given U))^2) + E((E(Y given U) - g(U))^2)
  claim P(Y > t) = E(P(Y > t given U))
  claim P(Y > t) <= P(Y > t and X > 1/2) + P(X <= 1/2)
  claim P(X > 1/2) > 0 => P(Y > t and X > 1/2) = P(Y > t given X > 1/2)*P(X > 1/2)
  claim E(sum(Z[i] for i in 1..n)^2) <= n*sum(E(Z[i]^2) for i in 1..n)
  claim E(min(Z[i] for i in 1..n)) <= min(E(Z[i]) for i in 1..n)
  claim Var(sum(Z[i] for i in 1..n)) = sum(E(Z[i]*Z[j]) - E(Z[i])*E(Z[j]) for i in 1..n for j in 1..n)
  claim P(max(Z[i] for i in 1..n) > t) <= n*max(P(Z[i] > t) for i in 1..n)
  claim E(Y^2)^2 <= E(Y^4)
  claim E(1/(1 + X)) >= 1/(1 + E(X))
  claim abs(E(X*Y) - E(X)*E(Y)) <= sqrt(Var(X)*Var(Y))

theorem suprema
  let H : set
  let W : set(vector)
  let f, g : H -> real
  let F : (H, H) -> real
  let k in H
  assume c > 0
  claim sup(f(h) for h in H) - sup(g(h) for h in H) <= sup(f(h) - g(h) for h in H)
  claim abs(inf(f(h) for h in H) - inf(g(h) for h in H)) <= sup(abs(f(h) - g(h)) for h in H)
  claim sup(abs(f(h)) for h in H) = max(sup(f(h) for h in H), sup(-f(h) for h in H))
  claim sup(sup(F(a, b) for a in H) for b in H) = sup(sup(F(a, b) for b in H) for a in H)
  claim sup(exp(c*f(h)) for h in H) = exp(c*sup(f(h) for h in H))
  claim exists h in H : f(h) >= sup(f(a) for a in H) - c
  claim sup(f(h) for h in H) > c => (exists h in H : f(h) > c)
  claim sup(sup(f(a) - f(b) for a in H) for b in H) = sup(f(h) for h in H) - inf(f(h) for h in H)
  claim sup(max(f(h), g(h)) for h in H) = max(sup(f(h) for h in H), sup(g(h) for h in H))
  claim f(argmin(g(h) for h in H)) - f(k) <= 2*sup(abs(f(h) - g(h)) for h in H)

theorem hoeffdings_lemma
  let n : int
  let D : int -> law(real)
  let a, b : int -> real
  let X ~ prod(D[i] for i in 1..n)
  let Z : set
  let Q : law(Z)
  let f : Z -> real
  assume forall i in 1..n : a[i] <= X[i] <= b[i], lam > 0, forall z in Z : 0 <= f(z) <= 1
  claim forall i in 1..n : E(exp(lam*(X[i] - E(X[i])))) <= exp(lam^2*(b[i] - a[i])^2/8)
  claim prod(E(exp(lam*(X[i] - E(X[i])))) for i in 1..n) <= prod(exp(lam^2*(b[i] - a[i])^2/8) for i in 1..n)
  claim E(exp(lam/n*(E(f(u) for u ~ Q) - f(z))) for z ~ Q) <= exp(lam^2/(8*n^2))
  claim E(exp(-lam*f(z)) for z ~ Q) <= exp(-lam*E(f(z) for z ~ Q) + lam^2/8)

theorem a_chosen_rate
  let n : int
  let a, b : int -> real
  let S : random(real)
  assume t > 0, lam = 4*t/sum((b[i] - a[i])^2 for i in 1..n), sum((b[i] - a[i])^2 for i in 1..n) != 0
  assume forall l in real if l > 0 : P(S >= t) <= exp(-l*t + l^2/8*sum((b[i] - a[i])^2 for i in 1..n))
  claim P(S >= t) <= exp(-(2*t^2/sum((b[i] - a[i])^2 for i in 1..n)))

theorem a_centred_value
  let Y : random(real)
  assume lam > 0, c <= Y <= d, E(Y) = 0
  claim E(exp(lam*Y)) <= exp(lam^2*(d - c)^2/8)
  claim log(E(exp(lam*Y))) <= lam^2*(d - c)^2/8

theorem a_step_summed_over_the_rounds
  let x : int -> random(vector)
  let F : vector -> real
  let u : vector
  let T : int
  assume T >= 1, h > 0
  assume forall k in 0..T : E(F(x[k])) - F(u) <= (E(norm(x[k] - u)^2) - E(norm(x[k + 1] - u)^2))/h + h*v
  claim 1/T*sum(E(F(x[k])) for k in 0..T - 1) - F(u) <= h*v + E(norm(x[0] - u)^2)/(h*T)
  claim 1/T*sum(E(F(x[k])) for k in 0..T - 1) - F(u) <= h*v + E(norm(x[T] - u)^2)/(h*T)  # expect: refuted

theorem the_best_rate_in_logarithms
  let Z : random(real)
  assume P(Z >= t) > 0
  claim log(P(Z >= t)) <= inf(log(E(exp(l*Z))) - l*t for l in real if l >= 0)

theorem conjugate_exponents
  let Z : set
  let D : law(Z)
  let f, g : Z -> real
  assume c > 1, forall z in Z : f(z) >= 0, forall z in Z : g(z) >= 0
  claim E(f(z)*g(z) for z ~ D) <= E(f(z)^c for z ~ D)^(1/c)*E(g(z)^(c/(c - 1)) for z ~ D)^((c - 1)/c)

theorem longer_sums
  let V : int -> int
  let n : int
  assume n >= 0, V[1] <= V[2]
  claim sum(binomial(n, i) for i in 0..V[1]) <= sum(binomial(n, i) for i in 0..V[2])

theorem equations_between_vectors
  let a, b, c : vector
  let g : vector -> vector
  assume L > 0, 0 = g(a) + L*(b - a)
  claim b = a - g(a)/L
  claim norm(b - c)^2 = norm(a - c)^2 - 2/L*dot(g(a), a - c) + norm(g(a))^2/L^2

theorem an_update_as_a_difference
  let w, g : int -> vector
  let t : int
  let c : vector
  assume forall t in int : w[t + 1] - w[t] = -eta*g[t]
  claim norm(w[t + 1] - c)^2 = norm(w[t] - c)^2 - 2*eta*dot(g[t], w[t] - c) + eta^2*norm(g[t])^2

theorem means_over_two_samples
  let m : int
  let D : law(vector)
  let sigma ~ signs^m
  let x ~ D^m
  let y : int -> real
  assume B > 0, m >= 1
  assume forall i in int : abs(y[i]) = 1
  claim E(norm(sum(sigma[i]*x[i] for i in 1..m))) <= sqrt(E(norm(sum(sigma[i]*x[i] for i in 1..m))^2))
  claim E(norm(sum(sigma[i]*y[i]*x[i] for i in 1..m)))/m = E(norm(sum(sigma[i]*x[i] for i in 1..m)))/m

theorem a_sum_backwards
  let n : int
  assume n >= 1
  claim sum(1/(n - i + 1) for i in 1..n) = sum(1/i for i in 1..n)

theorem a_random_sign_under_a_sum
  let m : int
  let A : finite_set(int -> real)
  let l : real
  calc
    sum(prod(E(exp(l*s*a[i]) for s ~ signs) for i in 1..m) for a in A)
      <= sum(prod(exp(l^2*a[i]^2/2) for i in 1..m) for a in A)

theorem a_gain_in_each_round
  let w, x : int -> vector
  let u : vector
  let t, N : int
  assume t >= 1, N >= 1, eta > 0
  assume forall s in int : dot(u, w[s]) >= dot(u, w[s - 1]) + eta*min(dot(u, x[j]) for j in 1..N)
  claim dot(u, w[t]) >= dot(u, w[0]) + t*eta*min(dot(u, x[j]) for j in 1..N)

theorem halves_of_an_infinite_class
  let n : int
  let Z, H : set
  let D : law(Z)
  let f : (H, Z) -> real
  let S ~ D^n
  let T ~ D^n
  let s ~ signs^n
  assume n >= 1
  define complexity = E(sup(sum(s[i]*f(h, S[i]) for i in 1..n)/n for h in H))
  claim E(sup(sum(s[i]*(f(h, T[i]) - f(h, S[i])) for i in 1..n)/n for h in H)) <= 2*complexity

theorem regret_in_one_step
  let T : int
  let f : vector -> real
  let w, g : int -> vector
  let u : vector
  assume T >= 1, eta > 0, G > 0, B > 0, forall t in 1..T : w[t + 1] = w[t] - eta*g[t]
  claim sum(dot(g[t], w[t] - u) for t in 1..T) <= norm(w[1] - u)^2/(2*eta) + eta/2*sum(norm(g[t])^2 for t in 1..T)
  assume norm(w[1] - u) <= B, forall t in 1..T : norm(g[t]) <= G
  claim sum(dot(g[t], w[t] - u) for t in 1..T) <= B^2/(2*eta) + eta*T*G^2/2
  claim sum(dot(g[t], w[t] - u) for t in 1..T) <= B^2/(4*eta) + eta*T*G^2/4  # expect: refuted
  assume convex(f), forall t in 1..T : g[t] = grad(f, w[t])
  claim sum(f(w[t]) for t in 1..T)/T - f(u) <= B^2/(2*eta*T) + eta*G^2/2

theorem the_best_round
  let T : int
  let r, d, eta : int -> real
  assume T >= 1, G > 0, forall t in 1..T : eta[t] > 0
  assume forall t in 1..T : d[t + 1]^2 <= d[t]^2 - 2*eta[t]*r[t] + eta[t]^2*G^2
  claim min(r[t] for t in 1..T) <= (d[1]^2 + G^2*sum(eta[t]^2 for t in 1..T))/(2*sum(eta[t] for t in 1..T))

theorem weights_that_add_up_to_one
  let N : int
  let p, l : int -> real
  assume N >= 1, 0 < eta <= 1, forall i in 1..N : 0 <= l[i] <= 1
  assume forall i in 1..N : p[i] >= 0, sum(p[i] for i in 1..N) = 1
  claim max(p[i] for i in 1..N) >= 1/N
  claim sum(p[i]*exp(-eta*l[i]) for i in 1..N) <= exp(-eta*sum(p[i]*l[i] for i in 1..N) + eta^2)
  claim log(sum(p[i]*exp(-eta*l[i]) for i in 1..N)) <= -eta*sum(p[i]*l[i] for i in 1..N) + eta^2/8
  claim prod(1 + eta*l[i] for i in 1..N) <= sum((1 + eta*l[i])/N for i in 1..N)^N

theorem a_factor_on_both_sides
  let m : int
  let x : int -> vector
  let s ~ signs^m
  assume m >= 1, W >= 0, B > 0, forall i in int : norm(x[i]) <= B
  claim W/m*E(norm(sum(s[i]*x[i] for i in 1..m))) <= W*B/sqrt(m)

theorem unknowns_as_parameters
  let X : random(real)
  let a : int -> real
  assume t > 0, a[1] > 0
  claim E(exp(t*X)) = E(1 + t*X + sum((t*X)^k/factorial(k) for k in 2..inf))
  claim integral(exp(-u/a[1]) for u from 0 to inf) = a[1]

theorem moments_in_a_series
  let X : random(real)
  let m : int
  assume 0 <= t < 1/c, c > 0, m >= 1
  claim sum(t^k*c^k for k in 0..inf) = 1/(1 - c*t)
  claim sum(1/factorial(k) for k in m..inf) >= 1/factorial(m)
  assume t > 0, abs(X) <= c
  claim sum(t^k*E(X^k)/factorial(k) for k in 2..inf) <= E(X^2)*sum(t^k*c^(k - 2)/factorial(k) for k in 2..inf)

theorem stated_moments
  let X : random(real)
  assume 0 < t < 1/c, c > 0, v > 0, forall k in int : k >= 2 => E(X^k) <= factorial(k)*v*c^(k - 2)/2
  claim sum(t^k*E(X^k)/factorial(k) for k in 2..inf) <= v*t^2/(2*(1 - t*c))

theorem a_stated_logarithm
  let X : random(real)
  assume x >= 0, v > 0, forall t in real : t >= 0 => log(E(exp(t*X))) <= t^2*v/2
  claim P(X >= x) <= exp(-x^2/(2*v))

theorem a_proviso_that_needs_arithmetic
  let T : int
  let a, b : int -> real
  assume T >= 1, 0 < h <= 1/L, L > 0, L*h^2 <= h => (forall t in int : a[t] <= b[t])
  claim sum(a[t] for t in 1..T) <= sum(b[t] for t in 1..T)
