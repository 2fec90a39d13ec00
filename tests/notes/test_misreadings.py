"""False steps that one misreading would prove, and true ones that only the right reading does."""

import pytest

# The prose before it, then the step.
FALSE = r"""
Under the null hypothesis, $X$ has mean $0$. Under the alternative, it is shifted. ⟶ \mathbb{E}[X] = 0
For example, $X \sim N(0,1)$ is sub-Gaussian. Take any sub-Gaussian $X$. ⟶ \mathbb{E}[X^2] = 1
Let $A, B \in \mathbb{R}^{d \times d}$. ⟶ e^{A+B} = e^A e^B
The regret is $R_T$. ⟶ R_T \le 2 R_T
We want to maximise the likelihood $L$. Let $\theta^*$ be the optimum. ⟶ L(\theta^*) - L(\theta_t) \le 0
Let $f(x) = \log x$. By convexity, ⟶ f(\frac{a+b}{2}) \le \frac{f(a) + f(b)}{2}
Let $f$ be concave. By convexity, ⟶ f(\mathbb{E}[X]) \le \mathbb{E}[f(X)]
We first studied the 0-1 loss. Now suppose that $\ell(h, z) \in [0, B]$. ⟶ \ell(h, z)^2 \le \ell(h, z)
The perceptron finds a separator. We turn to least squares, with real responses. ⟶ \|y_i x_i\|^2 = \|x_i\|^2
Let $h^*$ be the best hypothesis in $H$. ⟶ \hat R(h^*) = \min_{h \in H} \hat R(h)
In projected descent, $y_{t+1}$ may lie outside the feasible set. ⟶ f(y_{t+1}) - f(x^*) \ge 0
Let $x^*$ be the optimal solution of the composite problem $\min_x f(x) + g(x)$. ⟶ f(x_k) - f(x^*) \ge 0
Let $X$ and $Y$ be continuous random variables, and $H$ the entropy. ⟶ I(X; Y) \le H(X)
Let $X_i$ be i.i.d. with mean $\mu$. Their sum $X$ satisfies ⟶ \mathbb{E}[X] = \mu
Let $d(x, y) = (x - y)^2$. By the triangle inequality, ⟶ d(a, c) \le d(a, b) + d(b, c)
Let $f$ have an $L$-Lipschitz gradient. By the Lipschitz condition, ⟶ |f(x) - f(y)| \le L \|x - y\|
Let $\ell(\theta, x)$ be the log-likelihood. ⟶ \sum_{i=1}^n \ell(\theta, x_i) \ge 0
Let $\sigma_1, \dots, \sigma_n$ be Rademacher variables. ⟶ \sum_{i=1}^n \sigma_i a_i \le \sum_{i=1}^n \sigma_i |a_i|
Suppose that $X_i$ are independent given $Y$. ⟶ \mathbb{E}[\prod_{i=1}^n X_i] = \prod_{i=1}^n \mathbb{E}[X_i]
Conditioned on $Z$, the variables $X$ and $Y$ are independent. ⟶ \mathbb{E}[XY] = \mathbb{E}[X] \mathbb{E}[Y]
Let $X_i$ be $4$-wise independent. ⟶ \mathbb{E}[\prod_{i=1}^n X_i] = \prod_{i=1}^n \mathbb{E}[X_i]
Suppose that $Y$ has variance $\sigma^2$ given $X$. ⟶ \operatorname{Var}(Y) = \sigma^2
By the CLT, $Z$ is asymptotically normal with mean $0$ and variance $1$. ⟶ \mathbb{E}[e^{\lambda Z}] = e^{\lambda^2/2}
Let $X_i$ be symmetric Bernoulli random variables. ⟶ X_i^2 = X_i
Suppose that $X$ lies in $[0, 1]$ with high probability. ⟶ \mathbb{E}[X] \le 1
The algorithm stops at a point $w$, and so $\|\nabla f(w)\| \le \epsilon$. ⟶ \|\nabla f(w_0)\| \le \epsilon
Let $f$ be $L$-Lipschitz with respect to the Hamming distance. ⟶ |f(x) - f(y)| \le L \|x - y\|_2
Let $X$ be positive with probability $1/2$. ⟶ \mathbb{E}[X] \ge 0
Let $X$ be non-negative in expectation. ⟶ \Pr[X \ge 1] \le \mathbb{E}[X]
Given $X$, the label $Y$ has mean $\mu$ and variance $\sigma^2$. ⟶ \operatorname{Var}(Y) = \sigma^2
Let $f$ be coordinate-wise $L$-smooth. ⟶ f(y) \le f(x) + \langle \nabla f(x), y - x \rangle + \frac{L}{2} \|y - x\|^2
Let $f$ be $L$-smooth relative to $h$. ⟶ f(y) \le f(x) + \langle \nabla f(x), y - x \rangle + \frac{L}{2} \|y - x\|^2
Let $\hat w$ be the minimiser of $L$ plus a penalty. ⟶ L(\hat w) \le L(w^*)
Let $\epsilon_1, \dots, \epsilon_n$ be Rademacher variables. ⟶ \epsilon_1 + \epsilon_2 \ge 0
On each mistake we have \[ W_{t+1} \le \frac34 W_t. \] ⟶ W_{t+2} \le \frac{9}{16} W_t
Since $h$ is consistent, \[ \hat R(h) = 0. \] ⟶ \hat R(h^*) = 0
Because $x$ is a stationary point, \[ \nabla f(x) = 0. \] ⟶ \nabla f(y) = 0
Let $H$ be a hypothesis class, and let $h^*$ be the true labelling function. ⟶ R(h^*) \le \sup_{h \in H} R(h)
We bound the Rademacher complexity. ⟶ \sum_{i=1}^m \sigma_i a_i \le \sum_{i=1}^m \sigma_i |a_i|
If $X \sim N(0, 1)$, all is easy. We assume much less. ⟶ \mathbb{E}[X^2] = 1
We do not assume that $X \sim N(0, 1)$. ⟶ \mathbb{E}[X^2] = 1
Let $X$ be sub-Gaussian (e.g. $X \sim N(0,1)$). ⟶ \mathbb{E}[X^2] = 1
Let $f$ be a loss, such as $f(x) = x^2$. ⟶ f(a) \ge 0
Let $\eta > 0$ (typically $\eta = 1/\sqrt{T}$). ⟶ \eta^2 T = 1
Let $X$ be a variable whose square has mean $1$. ⟶ \mathbb{E}[X] = 1
Suppose that $\nabla^2 f$ is $L$-Lipschitz. ⟶ \|\nabla f(x) - \nabla f(y)\| \le L\|x - y\|
Suppose that $f$ is $\rho$-Lipschitz. ⟶ |f(x) - f(y)| \le \frac{1}{2} |x - y|
Suppose that $X$ is $\sigma$-sub-Gaussian with mean $\mu$. ⟶ \mathbb{E}[e^{X - \mu}] \le 1
Suppose that $f$ is $\mu$-strongly convex. ⟶ f(y) \ge f(x) + \langle \nabla f(x), y - x \rangle + \|y - x\|^2
Suppose that $\log(x) \ge 1$. ⟶ \log(y) \ge 1
ERM returns $\hat h \in H$. The target $h^*$ need not lie in $H$. ⟶ \hat R(\hat h) \le \hat R(h^*)
Let $p$ be a distribution on $\{1, \dots, n\}$ and let $m < n$. ⟶ \sum_{i=1}^m p_i = 1
Let $K$ be the set of $s$-sparse vectors, and project on it. ⟶ \|\Pi_K(x) - \Pi_K(y)\| \le \|x - y\|
Let $f$ be convex for $x > 0$. ⟶ f(0) \le \frac{f(-1) + f(1)}{2}
Let $X_1, \dots, X_k$ be i.i.d. ⟶ n \bar X = \sum_{i=1}^n X_i
Let $x_1, \dots, x_n$ be i.i.d., and let $\bar x$ be their median. ⟶ \sum_{i=1}^n (x_i - \bar x) = 0
Suppose that $f$ is convex. We now drop convexity. ⟶ f(x) - f(y) \le \langle \nabla f(x), x - y \rangle
Let $f$ be convex in $x$ and concave in $y$. ⟶ f\left(\frac{a+b}{2}\right) \le \frac{f(a) + f(b)}{2}
A network has the weights $w_{ij}$. ⟶ \sum_{i=1}^n \sum_{j=1}^n w_{ij} \ge \sum_{i=1}^n w_{i1}
So \[ \Pr[X \ge t] \le 1/t. \] With probability at least $1 - \delta$, in every round, ⟶ X \le 1/\delta
Let $H$ be the set of all $w$ with $\|w\| \le B$. Now solve least squares. ⟶ \|w\|^2 \le B^2
Without loss of generality $\mu = 0$. This proves the claim. ⟶ \mathbb{E}[(X - \mu)^2] = \mathbb{E}[X^2]
Let $\hat\theta$ be an unbiased estimator of $\theta$ when $n$ is large. ⟶ \mathbb{E}[\hat\theta] = \theta
Let $K = \{x : \|x\| = 1\}$. We project on it. ⟶ \|\Pi_K(x) - \Pi_K(y)\| \le \|x - y\|
Assume $x \ge 2$. We now relax this assumption. ⟶ x^2 \ge 4
Let $X_i$ be i.i.d. We no longer assume independence. ⟶ \mathbb{E}[X_1 X_2] = \mathbb{E}[X_1] \mathbb{E}[X_2]
\section{A} Assume $f$ is convex. \subsection{B} We drop convexity. ⟶ 2f(0) \le f(x) + f(-x)
\subsection{A} Assume $f$ is convex. \subsection{B} We drop convexity. ⟶ 2f(0) \le f(x) + f(-x)
⟶ {2x}^2 = 4x^2
⟶ \left(\begin{array}{c} a \\ b \end{array}\right) = \left(\begin{array}{c} b \\ a \end{array}\right)
⟶ \widehat{\mathrm{err}}(h) = \mathrm{err}(h)
⟶ \mathrm{R}^\ell(h)^2 = \mathrm{R}^{2\ell}(h)
⟶ \hat D(P \| Q) = D(P \| Q)
⟶ \chi_S(x)^2 = \chi_S(x)
⟶ \pi(1 - \pi) \le 1/8
Let $e = y - z$. ⟶ e \le 3
⟶ \Phi(t+1) \ge \Phi(t)
Let $\Phi(t) = \sum_i w_i(t)$. ⟶ \Phi(t) \le 1
We follow $-\nabla E(w)$. ⟶ E(u + v) = E(u) + E(v)
⟶ \sum_{i=1} x_i^2 = \Big(\sum_{i=1} x_i\Big)^2
⟶ \sum_k k \ge 1
⟶ \sum_{n=1}^N x_{in} = N x_{in}
⟶ \sum_{i=1}^n (\text{loss in round i})^2 = \frac1n \Big(\sum_{i=1}^n (\text{loss in round i})\Big)^2
⟶ \sum_{x_i \in M} y_i = y_i \sum_{x_i \in M} 1
⟶ \min_x f(x) \ge \min_{x \in K} f(x)
⟶ \max_{1 \le i < j \le n} (a_i - a_j) \le -1
⟶ \sup_{\|\mathbf w\| \le 1} (w_1 - \|\mathbf w\|) \le w_1
⟶ \int_{\mathbb{R}^+} f(x)\,dx = \int_{\mathbb{R}} f(x)\,dx
⟶ \int_X f(x)\,dx = \int_Y f(x)\,dx
⟶ \int_0^T dW_t = T
⟶ \nabla_\theta f(x) = \nabla_x f(x)
⟶ \nabla_w f(2w) = \nabla f(2w)
⟶ \sup_{f \in F} \left(\mathbb{E}_P[f] - \mathbb{E}_Q[f]\right) = 0
⟶ \sup_{T} \left(\int T\,dP - \int T\,dQ\right) = 0
⟶ \sup_A \left(P_0(A \cup B) - P_1(A \cup B)\right) = 0
Let $\mathcal F_k \subseteq \mathcal F_{k+1}$. ⟶ \mathbb{E}[X | \mathcal F_k] = \mathbb{E}[X]
⟶ \mathbb{E}[Y \mathbb{E}[X | \mathcal G]] = \mathbb{E}[Y] \mathbb{E}[X | \mathcal G]
⟶ \mathbb{E}[Y \mathbb{E}[X | Z, W = 1]] = \mathbb{E}[Y] \mathbb{E}[X | Z, W = 1]
⟶ \mathbb{E}_t[\mathbb{E}_s[X]] = \mathbb{E}_s[X]
⟶ \mathbb{E}_j[\mathbb{E}_k[X]] = \mathbb{E}_k[X]
⟶ \mathbb{E}^\pi[X^2] = \mathbb{E}[X^2]^\pi
⟶ \sum_x \Pr(x)^2 = \sum_x \Pr(x)
⟶ \sum_{x \in A} \mathbb{E}[Y | x] = \sum_{x \in A} \mathbb{E}[Y]
⟶ P(X_i > 0, i \in [n]) \ge P(X_i > 0, i \in [n], X_i < 5) + P(X_i \ge 5, i \in [n])
⟶ \mathbb{E}_{X,Y \sim P}[XY] = \mathbb{E}_{X \sim P}[X]^2
⟶ \mathbb{E}_{S, h}[L(S) R(h)] = \mathbb{E}_{S}[L(S)] \mathbb{E}_h[R(h)]
⟶ \lim_{n \to \infty} (1/n + \hat\theta) = \hat\theta
⟶ \mathrm{Exp}(2x) = 2\,\mathrm{Exp}(x)
⟶ \mathbb{P}_n(f) \le 1
⟶ P_n (fg) = g P_n f
⟶ \mathbb{P}[N] \le 1
⟶ P_e(N) \le 1
⟶ \lambda_{\max}(A - B) = -\lambda_{\max}(B - A)
⟶ \max_{x; s \ge 0} (-x^2 - 2x - s) \le 0
⟶ \mathbb{E}[\Pi_i X_i] = \Pi_i \mathbb{E}[X_i]
⟶ X (X'X)^{-1} X' = 1
⟶ \operatorname{tr} \exp(\mathbf A + \mathbf B) = \operatorname{tr}(\exp(\mathbf A) \exp(\mathbf B))
⟶ \operatorname{tr}(\exp(A + B)) = \operatorname{tr}(\exp(A) \exp(B))
Let $H = \{x \mapsto w^\top x : \|w\| \le B\}$. ⟶ \sup_{h \in H} h(w) = B^2
Let $f(x) = c x^2$. ⟶ \frac{d}{dc} f(c) = c^2
⟶ \left[ -x \right]_1^2 \ge 0
⟶ \int p(x, y)\,dx\,dy = y \int p(x, y)\,dx\,d
⟶ \mathbb{E}_X \mathbb{E}_{Y|X}[g(X) Y] = \mathbb{E}_X[g(X)] \mathbb{E}_{Y|X}[Y]
Let $H = \{1_{x \le a} : a \in \mathbb{R}\}$. ⟶ \sup_{h \in H} h^2 = \sup_{h \in H} h
Let $X_0 \sim N(0, 1)$. ⟶ \mathbb{E}[X_5] = 0
⟶ \mathbb{E}_{s \sim D(\{-1, 1\})}[s] = 0
Suppose that $X =_d Y$. ⟶ \mathbb{E}[XY] = \mathbb{E}[X^2]
Let $X \ge 0$. ⟶ \|X\|_1 = \|X\|_2
⟶ \|x + y\|_4^2 + \|x - y\|_4^2 = 2\|x\|_4^2 + 2\|y\|_4^2
Let $a > 0$. ⟶ \|a + b\| \|a - b\| = \left|\|a\|^2 - \|b\|^2\right|
⟶ x^\top L y = y^\top L x
⟶ x^\top (A + \lambda I) y = y^\top (A + \lambda I) x
⟶ \operatorname{tr}(ABC) = \operatorname{tr}(BAC)
⟶ (AB)^{-1} = A^{-1} B^{-1}
Let $A \succeq 0$. ⟶ AB = BA
⟶ X_{1j} = X_j
⟶ P_{0i} - P_{0j} = 0
⟶ \E{X}^2 = \mathbb{E}[X^2]
⟶ \E[S]{X} = \mathbb{E}[S] X
⟶ \mathbb{E} - X + \mathbb{E} - Y = 2 \mathbb{E} - X - Y
⟶ lnx + lny = ln(x + y)
We work with remainders, $a \equiv b \pmod 2$. ⟶ a - b = 0
Let $X \stackrel{d}{=} Y$. ⟶ X - Y = 0
Let $X = \pm \sigma$. ⟶ X - \sigma = 0
Let $a_n \le \dots \le a_1$ and $n \ge 2$. ⟶ a_1 - a_2 \le 0
Let $f' \in F$ and $f \in F$, all convex. ⟶ f(y) - f(x) \ge f'(x) (y - x)
Let $C_n$ be a constant. ⟶ C_n^2 = \frac{n(n-1)}{2}
Let $i$ be drawn with probability $p_i$. ⟶ \mathbb{E}_i[f_i(x)] = \frac1n \sum_{i=1}^n f_i(x)
Let $X_1, \dots, X_n$ be i.i.d. with mean $0$. ⟶ \mathbb{E}[\sum_{i=1}^m X_i] = 0
⟶ \mathbb{E}_y[y \mid x] = \mathbb{E}_y[y]
⟶ \sum_{\sigma \in \{0, 1\}^n} \sum_{i=1}^n \sigma_i = 0
⟶ \Pr[\bigcap_{i=1}^n \overline{E}_i] = \Pr[\bigcap_{i=1}^n E_i]
⟶ K(\cdot \mid z) = K(z \mid \cdot)
⟶ \max |x_i| = |x_i|
⟶ 1 + x + x^2 + x^4 + \dots = \sum_{k=0}^\infty x^k
⟶ \left. x + x^2 \right|_0^1 = x + 1
⟶ (x, y) \cdot 2 = (y, x) \cdot 2
⟶ \|x\|_B^2 = x^\top A x
⟶ a \textcolor{red}{- b} = -ab
⟶ (a + b) \underbrace{- c}_{\le 0} = -c (a + b)
⟶ \sum_{t=1..T} a_t = \sum_{t = T!} a_t
⟶ \sum_{i=1}^n {a_i + b} = \sum_{i=1}^n a_i + nb
⟶ D_{KL}(q(z) \| p(z)) \ge 2 (q(z) - p(z))^2
⟶ \mathbb{E}_{p(x)}[f(x)] = \mathbb{E}_{p(y)}[f(y)]
⟶ \mathbb{E}_{p(y|x)}[f(y)] = \sum_z p(z|x) f(z)
⟶ \mathbb{E}_{q(z|x)}[f(z)] = \sum_z q(x|z) f(z)
⟶ \mathbb{E}_{i \sim p}[x_i] = \sum_{i=1}^n q_i x_i + 0 p_i
⟶ \mathbb{E}_{i \sim p_t}[x_i] = \sum_{i=1}^n p_{t+1,i} x_i
⟶ \mathbb{E}_{i \sim p}[x_j] = \sum_{j=1}^n p_j x_j
⟶ \mathbb{E}_{X \sim P}[f(X)] = \mathbb{E}_Q[f(X)]
⟶ p_{i,t} + 0 p_t = p_{t,i}
⟶ \nabla \|x - y\|^2 = 2 (x - y)
⟶ f(x_{1:n}) = f(x_{2:n})
Let $u \in ]0, 1]$. ⟶ u^2 - u < 0
⟶ A^{-\top} x = A^\top x
⟶ (t - 1) N_i(t+1) = (t + 1) N_i(t-1)
⟶ \|x + y\|_0 \le \|x\|_0 + \|y\|_0 - 1
⟶ \|x + y\|_{1/2} \le \|x\|_{1/2} + \|y\|_{1/2}
⟶ \|X\|_{L^2}^2 \ge X^2
⟶ \|f\|_2 \ge |f(x)|
⟶ (x - y)' A = A
⟶ \hat{\mathbb{E}}_S[g] = \hat{\mathbb{E}}_{S'}[g]
⟶ x^\top A x \le \lambda_{\min}(A) \|x\|^2
⟶ \|A(x - y)\| \le \|B\| \|x - y\| + 0 \|Bx\|
⟶ \sum_{x \in \mathcal{A}} p(x) = \sum_x p(x)
⟶ \sum_{x \in \mathcal{X}'} p(x) = \sum_x p(x)
Let $H \preceq L I$. ⟶ (x - y)^T H (x + y) \le L \|x - y\|^2
We have \[ \{X > 2\} \subseteq \{X > 1\} \cap \{X > 0\}. \] ⟶ \Pr[X > 0] = 1
⟶ D_{KL}(P^n \| \prod_{t=1}^n Q_t) \ge 2 (P^n - \prod_{t=1}^n Q_t)^2
⟶ \mathbb{E}_{j \sim p}[\hat\ell] = \hat\ell \sum_j p_j
⟶ \mathbb{E}_{I_t \sim p_t}[\hat\ell_{t,i} \ell_{t,I_t}] = \hat\ell_{t,i} \sum_j p_{t,j} \ell_{t,j}
Let $g = f_j(x)$. ⟶ \mathbb{E}_{j \sim p}[g x_j] = g \sum_i p_i x_i
⟶ \mathbb{E}_{i_k}[\|x_{k+1}\|^2 + f_{i_k}(x_k)] = \|x_{k+1}\|^2 + \mathbb{E}_{i_k} f_{i_k}(x_k)
Let $g = \nabla f_{i_k}(x)$. ⟶ \mathbb{E}_{i_k} \|g\|^2 = \|\mathbb{E}_{i_k} \nabla f_{i_k}(x)\|^2
\DeclareMathOperator{\emp}{\widehat{err}} \DeclareMathOperator{\err}{err} ⟶ \emp(h) - \err(h) = 0
⟶ \operatorname{\hat{\mathbb{E}}}[X] = \operatorname{\mathbb{E}}[X]
⟶ \operatorname{\mathfrak{R}}(H) \le \operatorname{\mathcal{R}}(H)
⟶ \overline{\lim}_{n \to \infty} a_n = \underline{\lim}_{n \to \infty} a_n
⟶ \|2x\|_0 = 2\|x\|_0
⟶ \sum_{i \ge 1}^n 2^{-i} = 1
⟶ \sum_{1 \le i < j}^n x_i x_j = \sum_{1 \le i < j}^{n-1} x_i x_j
⟶ \sum_{i=1}^n x_{\text{i}}^2 = \frac1n (\sum_{i=1}^n x_{\text{i}})^2
⟶ \underbrace{(a+b)}_{c}^2 = a + b
⟶ \mathbb{1}_{x \ge 2}(x) \ge 2 \cdot \mathbb{1}_{x \ge 2}
⟶ \mathbb{E}_{x,z \sim p}[f(x)g(z)] = \mathbb{E}_{x \sim p}[f(x)] \mathbb{E}_{z \sim p}[g(z)]
⟶ \mathbb{E}(X - \mu) Y = Y (\mathbb{E} X - \mu)
⟶ \mathbb{E}_{x \sim \tilde N(0, 1)}[x^2] = 1
⟶ P(X > 0; \theta) \le P(X > 0)
⟶ P(X > 0; \theta = 1) \le P(X > 0)
Suppose $a != b$. ⟶ a! - b = 0
⟶ \nabla_{w'} f(w) = \nabla f(w)
⟶ (a+b)^2 = a^2 + b^2 - \\ - 2ab
Hence \[ u \le v \] \[ + w \] ⟶ u - v \le 0
Hence \[ w.x \ge 1 \] ⟶ x - 1 \ge 0
Hence \[ a \overset{c}{=} b \] ⟶ a - b = 0
Hence \[ a \overset{\text{w.h.p.}}{\le} X \] ⟶ a \le \mathbb{E}[X]
Hence \[ p \cancel{=} q \] ⟶ p - q = 0
Hence \[ x \le_K y \] ⟶ x - y \le 0
Let $S = (z_1, \dots, z_m)$. ⟶ g(S) + \sum_{i=1}^m f(z_i) = g(S) + m f(z_1)
Suppose that $(a_1, \dots, a_n) \ne 0$. ⟶ \sum_{i=1}^n \mathbf 1[a_i = 0] = 0
Suppose that $(a_1, \dots, a_n) = (b_1, \dots, b_n)$. ⟶ \sum_{i=1}^n a_i = n b_1
Let $(U_1, \dots, U_n) \sim P$. ⟶ \mathbb{E}[\prod_{i=1}^n U_i] = \prod_{i=1}^n \mathbb{E}[U_i]
Let $(a_1, \dots, a_n) \in [0, 1]^n$. ⟶ \sum_{i=1}^n a_i \le \sum_{i=1}^n a_i^2
⟶ (\mathbf u_{11} \cdot \mathbf v_{12})^2 = \|\mathbf u_{11}\|^2 \|\mathbf v_{12}\|^2
⟶ \mathrm{kl}(p^n, q^n) = n \mathrm{kl}(p, q)
⟶ \mathrm{KL}(P^n \| Q^m) = n \mathrm{KL}(P \| Q)
⟶ \mathrm{KL}(N(0, 1) \| N(\mu, \sigma^2)) = \mu^2/2
⟶ \mathrm{KL}(N(u, \Sigma) \| N(v, \Sigma)) = \|u - v\|^2/2
⟶ \mathrm{KL}(\mathrm{Ber}(p) \| \mathrm{Ber}(q)) = q \log \frac qp + (1 - q) \log \frac{1 - q}{1 - p}
Let $x \in [0, 1]^n$. ⟶ \sum_{i=1}^m x_i \le m
Let $x \in [0, 1]^n$ and $y \in [0, 1]^m$. ⟶ \|x\|_1 \le m + 0 \|y\|
Let $x \in [0, 1]^d$. ⟶ \sum_{t=1}^T \|x_t\|_\infty \le T
Let $S = (z_1, \dots, z_m) \sim Q^m$. ⟶ \mathbb{E}_S[f(z_1)] = \mathbb{E}_D[f]
Let $f \in [0, 1]$. ⟶ f(x) \le f(x)^2
Let $\hat h = \arg\min_{h \in H} L(h)$ and $c = \sup_{h \in H} L(h)$. ⟶ \sup_h L(h) \le c
Let $c = \mathbb{E} \sup_{f \in F} f(X)$ and $b = \sup_{f \in G} f(0)$. ⟶ \mathbb{E} \sup_f f(X) = c
Let $L(Q) = \mathbb{E}_{h \sim Q} L(h)$. ⟶ L(Q)^2 = \mathbb{E}_{h \sim Q} [L(h)^2]
Let $g_t \in \partial f(x_t)$. Suppose $\|g_t\| = 1$. So $$ a_t \le \|g_t\|^2 = 1 $$ ⟶ \sum_{t=1}^T a_t \le T
Let $t$ be a round with $g_t \in \partial f(x_t)$. We get $$ u_t \le v_t $$ ⟶ \sum_{t=1}^T u_t \le \sum_{t=1}^T v_t
⟶ u^\top (\beta H) v = v^\top (\beta H) u
⟶ \|\nabla{f(x) - \nabla f(y)}\| = \|\nabla f(x) + \nabla f(y)\|
⟶ TV(P, Q) + T V(Q, P) = T (V(P, Q) + V(Q, P))
⟶ \symbfup{u}^\top \symbfup{v} = \|\symbfup{u}\| \|\symbfup{v}\|
Let $X \in \mathbb{R}^{n \times d}$ and $w \in \mathbb{R}^d$. ⟶ \|Xw\|_1 \le \sqrt{d} \|Xw\|_2
Let $X$ be a matrix and $w \in \mathbb{R}^d$. ⟶ \|Xw\|_1 \le \sqrt{d} \|Xw\|_2
⟶ \sum_{i \in S} 2 a_i = 2 \sum_i a_i
⟶ \max_a Q(s, a) - Q(s, a) = 0
Let $A$ be a matrix. ⟶ |A| \ge 0
⟶ \lim_{T \to \infty} \mathrm{Regret}/T = 0
Let $z = wx$. ⟶ \frac{d}{dw} (z + w) = 1
Let $c = t^2$. ⟶ \int_0^1 c t \, dt = c/2
Suppose log $x < 1$. ⟶ x - 1 < 0
Suppose Var$(X) = 1$. ⟶ X^2 = 1
⟶ \max_{0 \le k \le 1} k(1 - k) \le 0
⟶ u' M v = M u' v
⟶ Z'Z = ZZ'
⟶ Q^{-1} A Q = A
⟶ (I + H)^{-1} A = A (I + H)^{-1}
Let $A_1, \dots, A_n$ be matrices. ⟶ \prod_{i=1}^n A_i B_i = \prod_{i=1}^n B_i A_i
⟶ W_n \cdots W_1 = W_1 \cdots W_n
⟶ \vec a \times \vec b = \vec b \times \vec a
⟶ u^\top v u = \|u\|^2 v
⟶ a^{[l]} = a^{(l)}
⟶ P(X > 1; \theta = 0) \le P(X > 1; \theta = 0 \text{ or } \theta = 1)
⟶ 2 \boxed{a + b} = 2a + b
⟶ \text{\~{err}}(h) = \text{err}(h)
⟶ \text{\textbf{L}}(h) = \text{L}(h)
⟶ R_{\text{\mu}} = R_{\text{\nu}}
⟶ \mathcal{R}eg(T) = Reg(T)
⟶ \lim^2_{n \to \infty} a_n = \lim_{n \to \infty} a_n
⟶ \sum_{j=1}^n (a_j + w_{abj}) = \sum_{j=1}^n a_j + n w_{abj}
⟶ \sum_{j=1}^n (a_j + y^{\text{(j)}}) = \sum_{j=1}^n a_j + n y^{\text{(j)}}
⟶ \sum_{\ell=1}^n a_l = n a_l
⟶ \sum_{j=1}^n \mathrm{wj} = n \mathrm{wj}
⟶ \sum_{f \in F} \hat R = |F| \hat R
⟶ \mathbf{20} = \mathbf{0}
⟶ \min(2,000) = 0
⟶ \sum_{s=1}^t b_s + \sum_{s=t+1}^T b_s = \sum_s b_s + \sum_{s=t+1}^T b_s
⟶ g(z_n, \dots, z_1) = g(z_1, \dots, z_n)
We take $\mathrm{sign}(0) = 1$. ⟶ \mathrm{sign}(-x) = -\mathrm{sign}(x)
Let $Z_1, \dots, Z_n$ be i.i.d., and $Z^{(i)}$ the changed sample. ⟶ \mathbb{E} f(Z^{(i)}) = \mathbb{E} f(Z_i)
⟶ 1^T u = u
⟶ \epsilon^T u = u \epsilon^T
⟶ (AB)^T = (BA)^T
⟶ u^T A A^T B B^T v = u^T B B^T A A^T v
⟶ (I - \gamma P_1)^{-1} P_2 = P_2 (I - \gamma P_1)^{-1}
⟶ \max_{v \in V} \mathbb{P}_v(X > 0) = \min_{v \in V} \mathbb{P}_v(X > 0)
⟶ d(UV) = U \, dV
⟶ \arg\min_x f(x) = \arg\min_x c f(x)
⟶ \arg\min_x f(x) = \arg\max_x f(x)
⟶ \arg\min_{x \in A} f(x) = \arg\min_{x \in B} 2 f(x)
⟶ \arg\min_w (L + \lambda \|w\|^2) = \arg\min_w \|w\|^2
⟶ \arg\max_\theta q(\theta)/Z = \arg\max_\theta q(\theta)
⟶ \min_x (x^2 + \text{const}) = 0
⟶ \mathbb{E}^{\pi}[R] = \mathbb{E}^{\pi'}[R]
⟶ \mathbb{E}_\mu^{\pi}[R] = \mathbb{E}_\nu^{\pi}[R]
⟶ \mathbb{E}^{\pi}[R^2] = (\mathbb{E}^{\pi}[R])^2
⟶ \omega(n) - \omega(n) = 0
⟶ (f \circ g)(x) = (g \circ f)(x)
⟶ \sum_{i \in [n] \setminus S} a_i = \sum_{i=1}^n a_i
⟶ \sup_{a, b, k < n} (a + k) \le 2n
⟶ P(X_1 \le t, \dots, X_n \le t) = P(X_1 \le t, X_n \le t)
⟶ P(AB) = P(A) P(B)
⟶ \|w^t - u\|^2 + \|w^T - u\|^2 = 2 \|w^t - u\|^2
Let $f$ be $L$-smooth. ⟶ u^T \nabla^2 f(x) u \ge 0
Let $g$ be $L$-smooth. ⟶ u^T \nabla^2 f(x) u \le L \|u\|^2
Let $f$ be $\mu$-strongly convex. ⟶ \nabla^2 f(x) \preceq \mu I
⟶ \hat\theta^{MLE} \ge 0
⟶ w^{old} w^{new} \ge 0
⟶ \sum_{i=1}^n c_i \int_{a_i}^{b} 1 \, dx = (b - a_i) \sum_{i=1}^n c_i
⟶ \max_a r(a) + P_a(s) = P_a(s) + \max_a r(a)
⟶ \sum_{t=1}^T a_t \mathbb{E}_t[X] = \mathbb{E}_t[X] \sum_{t=1}^T a_t
⟶ \sum_{i=1}^n a_i \mathbb{E}_{P_i}[X] = \mathbb{E}_{P_i}[X] \sum_{i=1}^n a_i
⟶ \sum_{i=1}^n a_i \mathrm{Var}_i(X) = \mathrm{Var}_i(X) \sum_{i=1}^n a_i
⟶ \sup_\theta b(\theta) + \mathbb{E}_\theta[X] = \mathbb{E}_\theta[X] + \sup_\theta b(\theta)
⟶ \sum_{t=1}^T a_t \sum b_{t,i} = (\sum b_{t,i}) \sum_{t=1}^T a_t
⟶ R^\pi > 0
⟶ \sup_{P \in \mathcal P} (\mathbb{E}[X] - \theta(P)) = \mathbb{E}[X] - \inf_{P \in \mathcal P} \theta(P)
⟶ \sum_{P \in \mathcal P} P(X > 0) = |\mathcal P| P(X > 0)
⟶ \mu^2(K) \le 1
⟶ \langle u, d(Ax) \rangle = \langle u, A \, dx \rangle
⟶ q(x^n) + q(y^n) = q (x^n + y^n)
⟶ \mathbb{E}_\tau[R(\tau)^2] = (\mathbb{E}_\tau[R(\tau)])^2
⟶ (u + v)(x) = x (u + v)
Let $i = 1 \dots m$. ⟶ i \ge m
⟶ \mathbb{E}_Q[\mathbb{E}_P[X \mid Y]] = \mathbb{E}_Q[X]
⟶ \mathbb{E}_Q[\mathbb{E}_Q[X \mid Y]] = \mathbb{E} X
Let $X \sim N(0, 1)$, so that $\mathbb{E}[X] = 0$. ⟶ \mathbb{E}_Q[\mathbb{E}_Q[X \mid Y]] = 0
Let $X$ and $Y$ be independent. ⟶ \mathbb{E}_Q[X \mid Y] = \mathbb{E}_Q[X]
⟶ \sup_\theta \mathbb{E}_\theta[\mathbb{E}_\theta[X \mid Y]] = \inf_\theta \mathbb{E}_\theta[X]
⟶ \mathbb{E}_\theta[L(\theta, Z) \mid Z] = L(\theta, Z)
⟶ \mathbb{E}[X \mid Y, A = k] = \mathbb{E}[X \mid Y]
⟶ \sqrt{\lambda(A^T B)} = \sqrt{\lambda(B^T A)}
⟶ (Tq)(s, a) = (qT)(s, a)
"""

TRUE = r"""
⟶ \arg\min_c \mathbb{E}[(Z - c)^2] = \arg\min_c (c^2 - 2c \mathbb{E}[Z])
⟶ \mathbb{E}_Q[\mathbb{E}_Q[X \mid Y]] = \mathbb{E}_Q[X]
⟶ \mathbb{E}^\pi[R + \gamma G \mid S_t] = \mathbb{E}^\pi[R \mid S_t] + \gamma \mathbb{E}^\pi[G \mid S_t]
⟶ \mathbb{E}[X + 1 \mid Y, A = k] = 1 + \mathbb{E}[X \mid Y, A = k]
⟶ \mathbb{E}_\tau[R(\tau)^2] \ge (\mathbb{E}_\tau[R(\tau)])^2
Let $i = 1 \dots m$. ⟶ 2i \le 2m
⟶ \sum_{i=1}^n 2 \int_{a_i}^{b} g(x) \, dx = 2 \sum_{i=1}^n \int_{a_i}^{b} g(x) \, dx
⟶ \sum_{t=1}^T a_t \mathbb{E}_t[X_t] = \sum_{t=1}^T (\mathbb{E}_t[X_t] a_t)
⟶ \sum_{y_i = 1} a_i + \sum_{y_i \ne 1} a_i + \sum b_i \sum c_i = \sum a_i + (\sum c_i) (\sum b_i)
⟶ \phi^T(x) w = \langle w, \phi(x) \rangle
⟶ \log(\pi^k(a \mid s)^2) = 2 \log |\pi^k(a \mid s)|
Let $f$ be $L$-smooth. ⟶ u^T \nabla^2 f(x) u \le L \|u\|^2
Let $f$ be $\mu$-strongly convex. ⟶ \nabla^2 f(x) \succeq \mu I
Let $A = \sum_{i=1}^n a_i$ and $B = \sum_{i=1}^m a_i^2 b_i$, with $c = \sum_{i=1}^n u_i$. ⟶ \sum_i 2 u_i = 2c
⟶ u^T A A^T u = \|A^T u\|^2
⟶ 1^T (u + v) = 1^T u + 1^T v
⟶ \mathbb{E}[g]^T (u - v) = \langle u - v, \mathbb{E}[g] \rangle
⟶ \nabla f^T(x) u + \nabla^T f(x) u + 0_n^T u = 2 \langle \nabla f(x), u \rangle
⟶ (y_i - X_i^T \beta)^2 = (\langle \beta, X_i \rangle - y_i)^2
⟶ \frac{d_k^\top u}{d_k^\top d_k} \|d_k\|^2 = \langle u, d_k \rangle
⟶ \|w^t - u\| \le \|w^t - w^T\| + \|w^T - u\|
⟶ \sin x \cos x = \cos(x) \sin(x)
⟶ \arg\min_{w \in K} (\|w - a\|^2 - \|w\|^2/2) = \arg\max_{w \in K} (4 \langle a, w \rangle - \|w\|^2 + \text{const})
⟶ \arg\max_\theta L(\theta) = \arg\min_\theta -\log L(\theta)
⟶ \mathbb{E}_\mu^{\pi}[R + 1] = 1 + \mathbb{E}_\mu^{\pi}[R]
⟶ \omega(\delta) + \Omega(w) \le |\omega(\delta)| + \Omega(w)
⟶ (f \circ g)(x) + f \circ g(x) = 2 f(g(x))
⟶ \sum_{i \in [n] \setminus \{j\}} a_i^2 \le \sum_{i=1}^n a_i^2
⟶ \max_{(s, a) \in S \times A} q(s, a) = \max_{s \in S} \max_{a \in A} q(s, a)
⟶ \sum_{n_1 = 1}^n 2 = 2n
⟶ P(X_1 \le t, \dots, X_n \le t) = P(\forall i \in [n] : X_i \le t)
⟶ P(AB) + P(A \bar B) = P(A)
⟶ n(n - 1)(n - 2) \cdots (n - k + 1) = n(n - 1) \cdots (n - k + 1)
⟶ \mathbb{E}[g(X_1, \dots, X_n) - \mathbb{E} g] = 0
Let $v = \mathrm{Var}(X) < \infty$. ⟶ v + 1 \ge 1
⟶ \|x\|{}^2 \text{\hspace{1mm}} = x^T x
⟶ \sum_{t=1}^T \mu^* + \sum_{i=1}^n a_{min} = T \mu^* + n a_{min}
⟶ \mathbb{E}[X_n \mid X_{n-1}, \dots, X_1] = \mathbb{E}[X_n \mid X_1, \dots, X_{n-1}]
⟶ x^\top w \, x = \langle w, x \rangle x
⟶ \mathbf{12} - 2 \overset{*}{=} 10
Let $A \in \mathbb{R}^{d \times d}$ and $w \in \mathbb{R}^d$. ⟶ \|Aw\|_1 \le \sqrt{d} \|Aw\|_2
⟶ (a-b)^2 = a^2 + b^2 - \\ - 2ab
⟶ a + a \xlongequal{(3)} 2a
⟶ b + b = 2b \ \ \ (1.3).
⟶ (3) \ \ \ c + c = 2c
⟶ d + d = 2d \eqno(2)
⟶ u + u = 2u \tag 12
⟶ e^x \le 1 \;\; (x < 0)
⟶ (a+b)^2 = a^2 + b^2 \] \[ + 2ab
⟶ \mathbb{1}_{x > 0}(x) \le 1
⟶ \mathbb{E}(X - \mu) Y = \mathbb{E} XY - \mu \mathbb{E} Y
⟶ \sum_{i=1}^n \mathbb{P}(A_i) \mathbb{P}(E_i) \le \sum_{i=1}^n \mathbb{P}(A_i)
⟶ {2(1 - x)}^2 = 2 - 4x + 2x^2
⟶ <a + b, a - b> = \|a\|^2 - \|b\|^2
⟶ (x^{\prime} - x)^2 = (x - x')^2
⟶ \|Xw - y\|^2 = w^\top X^\top X w - 2 w^\top X^\top y + y^\top y
⟶ \mathbf x^\top (\mathbf{D - A}) \mathbf x = \mathbf x^\top \mathbf{Dx} - \mathbf x^\top \mathbf{Ax}
⟶ \|(I - \eta H) x\|^2 = \|x\|^2 - 2\eta x^\top H x + \eta^2 \|Hx\|^2
⟶ \mathbb{E}[\mathbb{E}_t[X]] = \mathbb{E}[X]
⟶ \mathbb{E}[\mathbb{E}[X | \mathcal G]] = \mathbb{E}[X]
⟶ \mathbf{Pr}\{X > 1\} \le \mathbf{Pr}\{X > 0\}
⟶ \mathbb{E}_{x,x'}[f(x')] = \mathbb{E}_x[f(x)]
⟶ (P_n - P)(f + g) = P_n f - P f + (P_n - P) g
⟶ \Sigma_{i=1}^n 2 x_i = 2 \Sigma_{i=1}^n x_i
⟶ \mathbf{x}' \mathbf{y} = \mathbf{y}' \mathbf{x}
⟶ \mathbb{E}_S\Big[\frac1m \sum_{i=1}^m f(z_i)\Big] = \mathbb{E}_{S'}\Big[\frac1m \sum_{i=1}^m f(z_i')\Big]
⟶ \mathbb{E}_{S'}[\hat L_{S'}(h) - \hat L_S(h)] = \mathbb{E}_{S'}[\hat L_{S'}(h)] - \hat L_S(h)
Let $L(h) = -hp + \log(1 - p + pe^h)$ with $0 < p < 1$. ⟶ L''(h) \le 1/4
Let $H = \{x \mapsto w^\top x : \|w\| \le B\}$. ⟶ \sup_{h \in H} h(x) = B \|x\|
Let $G = \{-f : f \in F\}$. ⟶ \sup_{g \in G} g(x) = \sup_{f \in F} (-f(x))
⟶ \mathbb{E}_{(x,y) \sim P}[\ell(h(x), y)] = \int_{X \times Y} \ell(h(x), y)\,dP(x, y)
⟶ \mathbb{E}_X \mathbb{E}_{Y|X}[2 g(X) Y] = 2 \mathbb{E}_X[g(X) \mathbb{E}_{Y|X}[Y]]
⟶ \mathbb{E}_\sigma \langle \sigma, a \rangle^2 = \|a\|^2
⟶ W_t \sum_{i=1}^N p_{t,i}(1 - \eta \ell_{t,i}) = W_t \Big(\sum_{i=1}^N p_{t,i} - \eta \langle p_t, \ell_t \rangle\Big)
⟶ \sum_{t=1}^T \sum_i p_t(i) \ell_t(i) = \sum_{t=1}^T p_t \cdot \ell_t
⟶ \sum_{t=1}^T \sum_{i=1}^N p_i^{(t)} m_i^{(t)} = \sum_{t=1}^T \langle p^{(t)}, m^{(t)} \rangle
⟶ \Pr[\bigvee_{h \in H} E_h] + \Pr[\overline B] \le \sum_{h \in H} \Pr[E_h] + 1 - \Pr[B]
⟶ \mathbb{E}[X \mathbb{1}_{X \ge a}] = \mathbb{E}[X; X \ge a]
⟶ \mathbb{E}_{t \sim \mathrm{Unif}([T])} f(w_t) = \frac1T \sum_{t=1}^T f(w_t)
⟶ \nabla \ell(w_t; z) = \nabla_w \ell(w_t; z)
⟶ \mathbb{E}[w_0 \mathbb{E}[X | Y]] = \mathbb{E}[w_0 X]
⟶ |\{i \in [m] : x_i > 0\}| \le m
⟶ \frac{d^2}{dx^2} x e^x = (x + 2) e^x
⟶ \nabla_w \frac12 \|w - v\|^2 = w - v
⟶ \|\mathbf{x}\|^2 = \sum_i x_i^2
⟶ \mathbb{E} \Big\|\sum_{i=1}^m \sigma_i x_i\Big\|^2 = \sum_{i=1}^m \|x_i\|^2
Let $i_k$ be uniform on $[n]$. ⟶ \mathbb{E}_{i_k}[\nabla f_{i_k}(x_k)] = \frac1n \sum_{i=1}^n \nabla f_i(x_k)
⟶ \|x\|_1 = \sum_{i=1}^d |x_i|
⟶ \Pr[\overline{A \cup B}] = \Pr[\bar A \cap B^{\text{c}}]
⟶ \Pr[\bigcap_{i=1}^n \overline{E}_i] \geq 1 - \sum_{i=1}^n \Pr[E_i] (\text{due to the union bound})
⟶ \Pr[U^c(f)] = 1 - \Pr[U(f)]
Let $f$ be convex. ⟶ f(y) - f(x) \ge \langle f'(x), y - x\rangle
⟶ C_n^k = \frac{n!}{k!(n-k)!}
⟶ \|x - y\|^2 = \|x\|^2 - 2(x, y) + \|y\|^2
⟶ \E[X + Y] = \E X + \E[Y]
⟶ \mathbb{E} - \log p(X) = -\mathbb{E} logp(X)
⟶ \frac1{2^n} \sum_{\sigma \in \{\pm1\}^n} \sum_{i=1}^n \sigma_i a_i = 0
Let $0 \le a_1 \le a_2 \le \dots \le a_n$ and $n \ge 2$. ⟶ a_{n-1} - a_n \le 0
Let $X = \pm \sigma$. ⟶ X^2 - \sigma^2 = 0
Let $a \equiv b^2$ and $-1 < c < \infty$. ⟶ a + c + 1 > 0
⟶ \sum_{y_i \ne h(x_i)} w_i + \sum_{y_i = h(x_i)} w_i = \sum_1^m w_i
⟶ \sum_{\substack{1 \le i \le m \\ a_i \ne 0}} D_i + \sum_{\substack{1 \le i \le m \\ a_i = 0}} D_i = \sum_{i=1}^m D_i
⟶ \log N(\epsilon, F, \|\cdot\|_\infty) \le \log_+ N(\epsilon, F, \|\cdot\|_\infty)
⟶ \ln \left(\frac{em}{d}\right)^d = d \ln \frac{em}{d}
⟶ X_{1j} + X_{2j} = \sum_{i=1}^2 X_{i,j}
⟶ x^\top \Big(\sum_{i=1}^n a_i a_i^\top\Big) x = \sum_{i=1}^n (a_i^\top x)^2
⟶ \|x\|_A^2 = x^\top A x
⟶ \int_1^n \frac{dx}{x} = \ln x \Big|_1^n
⟶ \int_0^1 dx \, x^2 = \left[\frac{x^3}{3}\right]_0^1
⟶ \left. \frac{d}{dx} x^2 \right|_{x=a} = 2a
⟶ e^x = 1 + x + \frac{x^2}{2!} + \frac{x^3}{3!} + \cdots
Let $0 < q < 1$. ⟶ 1 + q + \dots + q^{n-1} = \frac{1 - q^n}{1 - q}
⟶ (a + b)^2 \underbrace{- 2ab - b^2}_{c} = a^2
⟶ \int_{-\infty}^\infty I_{[0,1]}(x) dx = 1
⟶ \frac{\partial}{\partial \theta_j} \theta^\top x = x_j
⟶ \mathbb{E}[\mathbb{E}[X_t \mid X_{1:t-1}]] = \mathbb{E}[X_t]
⟶ P(S : R(S) > 2) \le P(R(S) > 1)
⟶ \mathbb{P}(\exists s \le t : X_s \ge u) \le \sum_{s=1}^t \mathbb{P}(X_s \ge u)
⟶ \sum_{t \in \llbracket 1, T \rrbracket} a_t + \sum_{t = \overline{1,T}} a_t = \sum_{t=1..T} a_t + \sum_1^T a_t
⟶ \langle p_t, \ell_t \rangle = \sum_{i=1}^N p_{i,t} \ell_{i,t}
⟶ x^{(k)\top} y = y^T x^{(k)}
Let $u \in ]0, 1[$ and $v \in (0; 1]$. ⟶ uv - 1 < 0
⟶ \sum_{i=1}^n {a_i + b_i} = \sum_{i=1}^n a_i + \sum_{i=1}^{i=n} b_i
⟶ \min_i \sum_t \ell_{t,i} \le \sum_t \ell_{t,j}
⟶ \nabla \|x\|^2 = 2x
⟶ D_{KL}(q(z) \| p(z)) = \mathbb{E}_{q(z)}[\log q(z) - \log p(z)]
⟶ \mathbb{E}_{a \sim \pi(\cdot|s)} Q(s, a) = \sum_a \pi(a|s) Q(s, a)
⟶ \mathbb{E}_{X \sim P}[f(X)] = \mathbb{E}_P[f(X)]
⟶ \mathbb{E}_{I_t \sim p_t}[\ell_{t,I_t} + 1] = 1 + \sum_{i=1}^K p_{t,i} \ell_{t,i}
⟶ \Pr_{i \sim D_t}[h_t(x_i) \ne y_i] = \sum_{i : h_t(x_i) \ne y_i} D_t(i)
⟶ |\hat{err}_S(h)| \ge \widehat{\mathrm{err}}_S(h)
⟶ (\log(1 + x))' = \frac{1}{1 + x}
⟶ \nabla^2 f(x)[h, h] \le \lambda_{\max}(\nabla^2 f(x)) \|h\|^2
⟶ \|(I - \alpha A)(x_k - x^*)\| \le \|I - \alpha A\| \cdot \|x_k - x^*\|
Let $H \preceq L I$. ⟶ (x - y)^T H (x - y) \le L \|x - y\|^2
⟶ \|x + y\|_p \le \|x\|_p + \|y\|_p
⟶ \|X\|_2^2 = \mathbb{E}|X|^2
⟶ \|f\|_\infty \ge |f(x)|
⟶ \mathbb{E}_{x \sim p}[f(x)] = \sum_{x \in \mathcal X} p(x) f(x)
⟶ \sum_i p_i^{(t)} m_i^{(t)} = \mathbf{m}^{(t)} \cdot \mathbf{p}^{(t)}
⟶ \{X \ne 0\} = \{X > 0\} \sqcup \{X < 0\}
Let $x_{k+1} = x_k - \nabla f_i(x_k)$. ⟶ \mathbb{E}_i \|x_{k+1} - x_k\|^2 = \mathbb{E}_i \|\nabla f_i(x_k)\|^2
Let $(a_1, \dots, a_n) \in [0, 1]^n$. ⟶ \sum_{i=1}^n a_i^2 \le \sum_{i=1}^n a_i
Let $(U_1, \dots, U_n) \sim P^n$. ⟶ \mathbb{E}[\prod_{i=1}^n U_i] = \prod_{i=1}^n \mathbb{E}[U_i]
Let $\ell_t \in [0, 1]^K$. ⟶ \ell_t(i)^2 \le \ell_t(i)
Let $x \in [0, 1]^d$. ⟶ x_1 x_j \le x_j
⟶ \mathrm{KL}(P^{\otimes n} \| Q^{\otimes n}) = n \mathrm{KL}(P \| Q)
⟶ \mathrm{KL}(N(-a, \sigma^2) \| N(a, \sigma^2)) = 2 a^2/\sigma^2
⟶ \mathrm{KL}(N(u, I_d) \| N(v, I_d)) = \|v - u\|^2/2
⟶ \mathrm{KL}(\mathrm{Ber}(p) \| \mathrm{Ber}(q)) = p \log \frac pq + (1 - p) \log \frac{1 - p}{1 - q}
⟶ \mathbf u_{11} (\mathbf v_{11} + \mathbf v_{12}) = \mathbf v_{11} \mathbf u_{11} + \mathbf v_{12} \mathbf u_{11}
Let $w \in \mathbb{R}^d_+$. ⟶ \|w\|_1 = \sum_{i=1}^d w_i
Let $S = (z_1, \dots, z_m) \sim D^m$. ⟶ \mathbb{E}_S[\frac1m \sum_{i=1}^m f(z_i)] = \mathbb{E}_D[f]
Let $f \in [0, 1]$. ⟶ f(x)^2 \le f(x)
Let $c = \mathbb{E} \sup_{f \in F} f(X)$. ⟶ \mathbb{E} \sup_f f(X) = c
Let $L(Q) = \mathbb{E}_{h \sim Q} L(h)$. ⟶ L(Q)^2 \le \mathbb{E}_{h \sim Q} [L(h)^2]
Let $g_t \in \partial f(x_t)$. We get $$ u_t \le v_t \|g_t\| $$ ⟶ \sum_{t=1}^T u_t \le \sum_{t=1}^T v_t \|g_t\|
⟶ u^\top (\beta I) v = \beta \langle u, v \rangle
⟶ \|\nabla{f(x) - \nabla f(y)}\| \le \|\nabla f(x)\| + \|\nabla f(y)\|
⟶ \symbfup{u}^\top \symbfup{v} \le \|\symbfup{u}\| \|\symbfup{v}\|
⟶ \E_\sigma \sup_{\|w\| \le U} \langle w, \sum_i \sigma_i x_i \rangle = U \E_\sigma \|\sum_i \sigma_i x_i\|
⟶ \E_{S,S',σ} \sup_{g ∈ G} |∑_{i=1}^n σ_i (g(z_i) - g(z_i'))| ≤ 2 \E_{S,σ} \sup_{g ∈ G} |∑_{i=1}^n σ_i g(z_i)|
"""


@pytest.fixture
def verdicts(command, write):
    def check(table):
        rows = [row.split("⟶") for row in table.strip().splitlines()]
        names = [write(f"{at}.tex", f"{prose} Then\n\\[ {step} \\]\n") for at, (prose, step) in enumerate(rows)]
        steps = command("check", *names, "--output-format", "json", "--jobs", 1).json["steps"]
        found = {step["file"]: step["verdict"] for step in steps if step["line"] == 2}
        return {"⟶".join(row): found[name] for name, row in zip(names, rows, strict=True)}

    return check


def test_no_false_step_is_proved(verdicts):
    assert [step for step, verdict in verdicts(FALSE).items() if verdict == "proved"] == []


def test_each_true_step_is_proved(verdicts):
    assert [step for step, verdict in verdicts(TRUE).items() if verdict != "proved"] == []


RIGHT = {
    "natural numbers from 1": r"""\begin{lemma} For every $k \in \mathbb N$, \[ 2 \cdot 2^k \le 4^k \] \end{lemma}""",
    "a minimum with its set left out": r"""Take $y = \arg\min_{x \in K} f(x)$. Then \[ a - \min_x f(x) = a - f(y) \]""",
    "a definition with the wrong index": r"""Let $V_n = \prod_{i=1}^n a_t$. Then \[ V_n = \prod_{t=1}^n a_t \]""",
    "a letter that has lost its bold": r"""Let $\mathbf z = \mathbf x - \nabla f(y)$.
        Then \[ \|\mathbf z - \mathbf x\| = \|\nabla f(\mathbf y)\| \]""",
}


@pytest.mark.parametrize("name", RIGHT)
def test_loose_notation_is_not_doubted(command, write, name):
    steps = command("check", write("loose.tex", RIGHT[name]), "--output-format", "json", "--jobs", 1).json["steps"]
    assert steps
    assert [step["statement"] for step in steps if step["doubt"] or step["verdict"] == "refuted"] == []
