# At each input, the error of a classifier is an average of the chances of the two labels.

let A : set
let X : random(A)
let Y : random(real)
let eta : A -> real
assume Y = 0 or Y = 1, P(Y = 1 given X) = eta(X)
define best = indicator(eta(X) >= 1/2)

theorem error_of_the_likelier_label
  claim indicator(best != Y) = best + (1 - 2*best)*indicator(Y = 1)
  claim P(best != Y given X) = best + (1 - 2*best)*eta(X)
  claim P(best != Y given X) = min(eta(X), 1 - eta(X))

theorem the_likelier_label
  claim P(best != Y given X) = min(eta(X), 1 - eta(X)) by error_of_the_likelier_label
  calc
    P(best != Y)
      = E(P(best != Y given X))
      = E(min(eta(X), 1 - eta(X)))

theorem no_label_does_better
  let h : A -> real
  assume h(X) = 0 or h(X) = 1
  claim indicator(h(X) != Y) = h(X) + (1 - 2*h(X))*indicator(Y = 1)
  claim P(h(X) != Y given X) = h(X) + (1 - 2*h(X))*eta(X)
  claim P(best != Y given X) = min(eta(X), 1 - eta(X)) by error_of_the_likelier_label
  claim P(best != Y given X) <= P(h(X) != Y given X)
  calc
    P(best != Y)
      = E(P(best != Y given X))
      <= E(P(h(X) != Y given X))
      = P(h(X) != Y)
