# Axis-aligned rectangles: the algebra.
#
# Along each edge of the target lies a strip of mass at least eps/4. The tightest fit has risk above eps only if the
# sample misses one of the four strips.

let m : int
assume m >= 1, 0 < eps < 1, 0 < delta < 1

# The union bound over the strips, whose masses are p1 to p4.
theorem some_strip_is_missed
  assume eps/4 <= p1 <= 1, eps/4 <= p2 <= 1, eps/4 <= p3 <= 1, eps/4 <= p4 <= 1
  define missed(p) = (1 - p)^m
  claim missed(p1) <= missed(eps/4) and missed(p2) <= missed(eps/4)
  claim missed(p3) <= missed(eps/4) and missed(p4) <= missed(eps/4)
  calc
    missed(p1) + missed(p2) + missed(p3) + missed(p4)
      <= 4*max(missed(p1), missed(p2), missed(p3), missed(p4))
      <= 4*(1 - eps/4)^m
      <= 4*exp(-m*eps/4)

# A lighter strip is easier to miss, so "at most eps/4" is the wrong way round.
erratum light_strips_do_not_help
  assume 0 <= p <= eps/4
  claim (1 - p)^m <= (1 - eps/4)^m

# No size of the class appears, so an infinite class can be learnt.
theorem rectangle_rearranged
  calc
    4*exp(-m*eps/4) <= delta
      <=> -m*eps/4 <= log(delta/4)
      <=> m >= 4/eps*log(4/delta)

theorem rectangle_solved
  solve 4*exp(-m*eps/4) <= delta for m
  solve 4*exp(-m*eps/4) <= delta for eps
  solve m >= 4/eps*log(4/delta) for delta

# The bound is logarithmic in 1/delta, but linear in 1/eps: half the risk takes twice the sample.
theorem linear_in_one_over_eps
  define needed(risk) = 4/risk*log(4/delta)
  claim needed(eps/2) = 2*needed(eps)

# So it is not polylogarithmic. Even a generous power of a logarithm falls behind.
erratum not_polylogarithmic
  claim 4/eps*log(4/delta) <= 100*log(4/(eps*delta))^3

theorem rectangle_numbers
  claim sample_size(rectangle_bound, eps=0.1, delta=0.05) = 176
  claim sample_size(rectangle_bound, eps=0.05, delta=0.05) = 351
  claim sample_size(bound(4*(1 - eps/4)^m <= delta), eps=0.1, delta=0.05) = 174
