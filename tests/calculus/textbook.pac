# Ten proofs from textbooks, line by line as a lecture has them. A few lines that are not yet proved are left out.

# Bernstein's inequality.
theorem bernstein
  let n : int
  let D : law(real)
  let X ~ D^n
  let z ~ D
  assume b > 0, sigma > 0, eps > 0, 0 < t < 3/b
  assume E(z) = 0, E(z^2) <= sigma^2, abs(z) <= b
  assume forall u in real : abs(u) < 3 => exp(u) <= 1 + u + u^2/(2*(1 - abs(u)/3))
  calc
    E(exp(t*z))
      <= E(1 + t*z + t^2*z^2/(2*(1 - t*b/3)))
      <= 1 + t^2*sigma^2/(2*(1 - t*b/3))
      <= exp(t^2*sigma^2/(2*(1 - t*b/3)))
  calc
    P(sum(X[i] for i in 1..n) >= n*eps)
      <= exp(-t*n*eps)*E(exp(t*sum(X[i] for i in 1..n)))
      = exp(-t*n*eps)*E(exp(t*z))^n
      <= exp(-t*n*eps + n*t^2*sigma^2/(2*(1 - t*b/3)))
  claim t = eps/(sigma^2 + b*eps/3) => P(sum(X[i] for i in 1..n) >= n*eps) <= exp(-n*eps^2/(2*(sigma^2 + b*eps/3)))

# Stochastic gradient descent for a convex Lipschitz function.
theorem sgd
  let T : int
  let f : vector -> real
  let w, g : int -> random(vector)
  let u : vector
  assume T >= 1, eta > 0, B > 0, rho > 0, convex(f), norm(u) <= B, w[1] = 0
  assume forall t in 1..T : w[t + 1] = w[t] - eta*g[t]
  assume forall t in 1..T : norm(g[t]) <= rho
  assume forall t in 1..T : E(g[t] given w[t]) = grad(f, w[t])
  claim forall t in 1..T : dot(w[t] - u, g[t]) = (norm(w[t] - u)^2 - norm(w[t + 1] - u)^2)/(2*eta) + eta/2*norm(g[t])^2
  calc
    E(f(sum(w[t] for t in 1..T)/T)) - f(u)
      <= E(sum(f(w[t]) - f(u) for t in 1..T))/T
      <= sum(E(dot(w[t] - u, grad(f, w[t]))) for t in 1..T)/T
      = E(sum(dot(w[t] - u, g[t]) for t in 1..T))/T
      = E((norm(w[1] - u)^2 - norm(w[T + 1] - u)^2)/(2*eta) + eta/2*sum(norm(g[t])^2 for t in 1..T))/T
      <= B^2/(2*eta*T) + eta*rho^2/2

# Regularised risk minimisation is stable.
theorem stability
  let Z : set
  let m, k : int
  let l : (Z, vector) -> real
  let S, S' : int -> Z
  let u, v : vector
  define F(w) = sum(l(S[i], w) for i in 1..m)/m + lambda*norm(w)^2
  define F'(w) = sum(l(S'[i], w) for i in 1..m)/m + lambda*norm(w)^2
  assume lambda > 0, rho > 0, 1 <= k <= m
  assume forall z in Z : convex(l[z]) and lipschitz(l[z], rho)
  assume forall i in 1..m : i != k => S'[i] = S[i]
  assume forall w in vector : F(u) <= F(w)
  assume forall w in vector : F'(v) <= F'(w)
  claim strongly_convex(fun(F(w) for w in vector), 2*lambda)
  calc
    lambda*norm(v - u)^2
      <= F(v) - F(u)
      = F'(v) - F'(u) + (l(S[k], v) - l(S[k], u))/m + (l(S'[k], u) - l(S'[k], v))/m
      <= (l(S[k], v) - l(S[k], u))/m + (l(S'[k], u) - l(S'[k], v))/m
      <= 2*rho*norm(v - u)/m
  claim norm(v - u) <= 2*rho/(lambda*m)
  claim forall z in Z : l(z, v) - l(z, u) <= 2*rho^2/(lambda*m)

# Le Cam's two points, with the inequality of Bretagnolle and Huber.
theorem le_cam
  let Z : set
  let D0, D1 : law(Z)
  let test : Z -> real
  define p(z) = density(D0, z)
  define q(z) = density(D1, z)
  assume forall z in Z : p(z) > 0 and q(z) > 0
  assume forall z in Z : 0 <= test(z) <= 1
  calc
    E(test(z) for z ~ D0) + E(1 - test(z) for z ~ D1)
      = integral(test(z)*p(z) + (1 - test(z))*q(z) for z in Z)
      >= integral(min(p(z), q(z)) for z in Z)
      = 1 - integral(abs(p(z) - q(z)) for z in Z)/2
  calc
    2*integral(min(p(z), q(z)) for z in Z)
      >= integral(min(p(z), q(z)) for z in Z)*integral(max(p(z), q(z)) for z in Z)
      >= integral(sqrt(p(z)*q(z)) for z in Z)^2
      = E(sqrt(q(z)/p(z)) for z ~ D0)^2
      >= exp(-E(log(p(z)/q(z)) for z ~ D0))

# Gradient descent on a smooth convex function.
theorem smooth_descent
  let T : int
  let f : vector -> real
  let w : int -> vector
  let u : vector
  assume T >= 1, beta > 0, convex(f), smooth(f, beta)
  assume forall t in 0..T - 1 : w[t + 1] = w[t] - grad(f, w[t])/beta
  claim forall t in 0..T - 1 : f(w[t + 1]) <= f(w[t]) - norm(grad(f, w[t]))^2/(2*beta)
  claim forall t in 0..T - 1 : f(w[t + 1]) - f(u) <= dot(grad(f, w[t]), w[t] - u) - norm(grad(f, w[t]))^2/(2*beta)
  claim forall t in 0..T - 1 : f(w[t + 1]) - f(u) <= beta/2*(norm(w[t] - u)^2 - norm(w[t + 1] - u)^2)
  claim forall t in 0..T : f(w[T]) <= f(w[t])
  calc
    f(w[T]) - f(u)
      <= sum(f(w[t + 1]) - f(u) for t in 0..T - 1)/T
      <= beta/(2*T)*(norm(w[0] - u)^2 - norm(w[T] - u)^2)
      <= beta*norm(w[0] - u)^2/(2*T)

# Exp3: one round, with the importance-weighted loss of the arm A that was drawn from p.
theorem exp3
  let K : int
  let p, l : int -> real
  let A : random(int)
  assume K >= 1, eta > 0, 1 <= A <= K, sum(p[i] for i in 1..K) = 1
  assume forall i in 1..K : p[i] > 0 and 0 <= l[i] <= 1 and P(A = i) = p[i]
  define est(i) = l[i]*indicator(A = i)/p[i]
  claim forall i in 1..K : E(est(i)) = l[i]
  claim sum(p[i]*est(i) for i in 1..K) = l[A]
  calc
    E(sum(p[i]*est(i)^2 for i in 1..K))
      = sum(l[i]^2 for i in 1..K)
      <= K
  calc
    log(sum(p[i]*(1 - eta*est(i) + eta^2*est(i)^2/2) for i in 1..K))
      = log(1 - eta*sum(p[i]*est(i) for i in 1..K) + eta^2/2*sum(p[i]*est(i)^2 for i in 1..K))
      <= -eta*sum(p[i]*est(i) for i in 1..K) + eta^2/2*sum(p[i]*est(i)^2 for i in 1..K)

# Johnson and Lindenstrauss: the upper tail of a sum of squared normal values.
theorem johnson_lindenstrauss
  let k, n : int
  let g ~ Normal(0, 1)
  let G ~ Normal(0, 1)^k
  assume 0 < eps < 1, 0 < delta < 1, n >= 2
  define t = eps/(2*(1 + eps))
  claim E(exp(t*g^2)) = 1/sqrt(1 - 2*t)
  claim log(1 + eps) <= eps - eps^2/2 + eps^3/3
  calc
    P(sum(G[i]^2 for i in 1..k) >= (1 + eps)*k)
      <= exp(-t*(1 + eps)*k)*E(exp(t*sum(G[i]^2 for i in 1..k)))
      = exp(-t*(1 + eps)*k)*E(exp(t*g^2))^k
      = ((1 + eps)*exp(-eps))^(k/2)
      <= exp(-k*(eps^2 - eps^3)/4)
  claim k >= 4*log(n^2/delta)/(eps^2 - eps^3) => n^2*exp(-k*(eps^2 - eps^3)/4) <= delta

# The second moment method of Paley and Zygmund.
theorem paley_zygmund
  let X : random(real)
  assume X >= 0, 0 < theta < 1, E(X^2) > 0
  calc
    E(X)
      = E(X*indicator(X <= theta*E(X))) + E(X*indicator(X > theta*E(X)))
      <= theta*E(X) + E(X*indicator(X > theta*E(X)))
      <= theta*E(X) + sqrt(E(X^2)*P(X > theta*E(X)))
  claim (1 - theta)^2*E(X)^2 <= E(X^2)*P(X > theta*E(X))
  claim P(X > theta*E(X)) >= (1 - theta)^2*E(X)^2/E(X^2)

# UCB, on the event that all its confidence intervals hold. N(t, a) counts the pulls of arm a before round t.
theorem ucb
  let T, K, best : int
  let mu : int -> real
  let est, N : (int, int) -> real
  let arm : int -> int
  define width(t, a) = sqrt(2*log(T)/N(t, a))
  define gap(a) = mu[best] - mu[a]
  define pulls(a) = sum(indicator(arm[t] = a) for t in 1..T)
  assume T >= 2, 1 <= best <= K, forall t in 1..T : 1 <= arm[t] <= K
  assume forall t in 1..T : forall a in 1..K : N(t, a) >= 1 and abs(est(t, a) - mu[a]) <= width(t, a)
  assume forall t in 1..T : forall a in 1..K : est(t, a) + width(t, a) <= est(t, arm[t]) + width(t, arm[t])
  claim forall t in 1..T : mu[best] <= est(t, arm[t]) + width(t, arm[t])
  claim forall t in 1..T : gap(arm[t]) <= 2*width(t, arm[t])
  claim forall t in 1..T : gap(arm[t]) > 0 => N(t, arm[t]) <= 8*log(T)/gap(arm[t])^2
  claim sum(gap(arm[t]) for t in 1..T) = sum(gap(a)*pulls(a) for a in 1..K)
  claim sum(pulls(a) for a in 1..K) = T
  calc
    sum(sqrt(pulls(a)) for a in 1..K)
      <= sqrt(K*sum(pulls(a) for a in 1..K))
      = sqrt(K*T)

# Efron and Stein, for two independent draws.
theorem efron_stein
  let Z : set
  let D : law(Z)
  let f : (Z, Z) -> real
  let x, y, y' ~ D
  define first = E(f(x, z) for z ~ D) - E(f(x, y))
  define second = f(x, y) - E(f(x, z) for z ~ D)
  claim E(first*second) = 0
  claim E(second^2) = E((f(x, y) - f(x, y'))^2)/2
  calc
    E(first^2)
      = E(E(f(x, z) - E(f(v, z) for v ~ D) for z ~ D)^2)
      <= E((f(x, y) - E(f(v, y) for v ~ D))^2)
  claim Var(f(x, y)) = E(first^2) + E(second^2)

# Hoeffding's inequality, by way of the generating function of the centred sum.
theorem centred_terms
  let n : int
  let D : int -> law(real)
  let a, b : int -> real
  assume n >= 1, eps > 0
  let X ~ prod(D[i] for i in 1..n)
  assume forall i in 1..n : a[i] < b[i]
  assume forall i in 1..n : a[i] <= X[i] <= b[i]
  define W = sum((b[i] - a[i])^2 for i in 1..n)
  define T = sum(X[i] - E(X[i]) for i in 1..n)
  claim W > 0
  claim forall i in 1..n : subgaussian(X[i], (b[i] - a[i])/2)
  claim subgaussian(T, sqrt(W)/2)
  claim P(T >= eps) + P(-T >= eps) <= 2*exp(-2*eps^2/W)
