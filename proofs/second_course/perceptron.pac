# The perceptron. Only the rounds with a mistake change w, and they are numbered 1..M.

let M : int
let w, x : int -> vector
let y : int -> real
let u : vector
assume M >= 1, gamma > 0, R > 0, w[1] = 0
assume forall t in 1..M : y[t] = 1 or y[t] = -1
assume forall t in 1..M : norm(x[t]) <= R
assume forall t in 1..M : w[t + 1] = w[t] + y[t]*x[t]
assume forall t in 1..M : y[t]*dot(w[t], x[t]) <= 0

# Along a separator u, the weights grow with M. Their length grows only with sqrt(M).
theorem novikoffs_bound
  assume forall t in 1..M : y[t]*dot(u, x[t]) >= gamma
  claim forall t in 1..M : dot(u, w[t + 1]) >= dot(u, w[t]) + gamma
  claim forall t in 1..M : norm(w[t + 1])^2 <= norm(w[t])^2 + R^2
  claim norm(w[M + 1])^2 <= M*R^2
  calc
    M*gamma
      <= dot(u, w[M + 1])
      <= norm(u)*norm(w[M + 1])
      <= norm(u)*R*sqrt(M)
  claim sqrt(M) <= norm(u)*R/gamma
  claim M <= (norm(u)*R/gamma)^2

# A margin means something only for a separator of length 1.
erratum a_margin_without_a_scale
  assume forall t in 1..M : y[t]*dot(u, x[t]) >= gamma
  claim M <= (R/gamma)^2
