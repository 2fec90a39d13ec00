# Learning an axis-parallel rectangle, from the geometry down to delta.

let m : int
let S : sample(m)
let x, y : feature

# The target is [x0, x1] x [y0, y1], and the learner gives [left, right] x [bottom, top].
let x0, x1, y0, y1 : real
let left, right, bottom, top : random
define target = x0 <= x <= x1 and y0 <= y <= y1
define fit = left <= x <= right and bottom <= y <= top
define error = (target and not fit) or (fit and not target)

# The tightest rectangle around the positive points lies inside the target, and gets all of the sample right.
assume x0 <= left, right <= x1, y0 <= bottom, top <= y1
assume 0 < eps < 1

# Any rectangle inside a light target is good enough.
theorem light_target
  assume mass(target) <= eps
  claim mass(error) <= mass(target)
  claim mass(error) <= eps

# Otherwise each side has a least closed strip of mass at least eps/4: its inner edge is a quantile.
# Without that edge the strip has mass at most eps/4, even where the edge itself carries mass.
theorem tightest_rectangle
  assume misses(S, error)
  assume mass(target and x <= a) >= eps/4
  assume mass(target and x >= b) >= eps/4
  assume mass(target and y <= c) >= eps/4
  assume mass(target and y >= d) >= eps/4
  assume mass(target and x < a) <= eps/4
  assume mass(target and x > b) <= eps/4
  assume mass(target and y < c) <= eps/4
  assume mass(target and y > d) <= eps/4
  define bare_left = misses(S, target and x <= a)
  define bare_right = misses(S, target and x >= b)
  define bare_bottom = misses(S, target and y <= c)
  define bare_top = misses(S, target and y >= d)

  # A strip that the fit does not reach lies in the error region, so it holds no point of the sample.
  claim left > a => bare_left
  claim right < b => bare_right
  claim bottom > c => bare_bottom
  claim top < d => bare_top

  # If the fit reaches all four, it errs only beyond their inner edges.
  claim (left <= a and right >= b and bottom <= c and top >= d => mass(error) <=
    mass(target and x < a) + mass(target and x > b) + mass(target and y < c) + mass(target and y > d))
  claim mass(error) > eps => bare_left or bare_right or bare_bottom or bare_top

  assume 0 < delta < 1
  assume m >= 4/eps*log(4/delta)
  calc
    P(mass(error) > eps)
      <= P(bare_left or bare_right or bare_bottom or bare_top)
      <= P(bare_left) + P(bare_right) + P(bare_bottom) + P(bare_top)
      <= 4*(1 - eps/4)^m
      <= 4*exp(-m*eps/4)
      <= delta

# A strip of mass exactly eps/4 need not exist: the mass can jump past it at the inner edge.
erratum strips_of_exact_mass
  assume mass(x <= a) >= eps/4, mass(x < a) <= eps/4
  claim mass(x <= a) = eps/4 or mass(x < a) = eps/4
