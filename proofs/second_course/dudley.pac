# Dudley's integral. Chaining, in covering.pac, bounds the complexity by a sum of r[j - 1]*entropy(r[j]), where
# entropy(x) is sqrt(2*log(N)) for the least cover of radius x. With radii that halve, each term is a box under the graph.

use "tools.pac"

let entropy : real -> real
define area(a, b) = integral(entropy(x) for x from a to b)

theorem a_box
  let height : real
  assume a < b
  claim (b - a)*height = integral(height for x from a to b)

theorem a_box_under_the_graph
  assume a < b, forall x in real : a <= x and x <= b => entropy(b) <= entropy(x)
  calc
    (b - a)*entropy(b)
      = integral(entropy(b) for x from a to b) by a_box
      <= area(a, b)

theorem areas_add
  assume a <= b <= c
  claim area(a, b) = area(a, c) - area(b, c)

theorem from_the_sum_to_the_integral
  let J : int
  let r : int -> real
  assume J >= 0, forall j in 0..J + 1 : r[j] > 0, forall j in 0..J : r[j + 1] = r[j]/2
  assume forall x in real : forall y in real : 0 < x and x <= y => entropy(y) <= entropy(x)
  define above(j) = area(r[j + 1], r[1])
  claim forall j in 1..J + 1 : r[j] <= r[1]
  calc
    sum(r[j - 1]*entropy(r[j]) for j in 1..J)/4
      = sum((r[j] - r[j + 1])*entropy(r[j]) for j in 1..J)
      <= sum(area(r[j + 1], r[j]) for j in 1..J) by a_box_under_the_graph
      = sum(area(r[j + 1], r[1]) - area(r[j], r[1]) for j in 1..J) by areas_add
      = sum(above(j) - above(j - 1) for j in 1..J)
      = above(J) - above(0) by telescoping
      = area(r[J + 1], r[1])

# The box must stand at the end where the graph is low.
erratum a_box_over_the_graph
  assume 0 < a < b
  claim (b - a)*(1/a) <= integral(1/x for x from a to b)
