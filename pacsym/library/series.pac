# The sums that learning rates add up to, and those whose limits are constants that no induction can reach.

let n : int

axiom basel
  source "Euler, De summis serierum reciprocarum (1740)"
  claim sum(1/i^2 for i in 1..n) < pi^2/6

axiom euler_constant
  source "Young, Euler's constant, Mathematical Gazette 75 (1991)"
  assume n >= 1
  claim sum(1/i for i in 1..n) > log(n) + 0.577215664901 + 1/(2*n + 2)
  claim sum(1/i for i in 1..n) < log(n) + 0.577215664902 + 1/(2*n)

theorem harmonic_sum
  assume n >= 1
  claim sum(1/i for i in 1..n) <= 1 + log(n)
  claim sum(1/i for i in 1..n) >= log(n + 1)

theorem sum_of_reciprocal_roots
  assume n >= 1
  claim sum(1/sqrt(i) for i in 1..n) <= 2*sqrt(n) - 1
