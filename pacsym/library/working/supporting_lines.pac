# A convex function has a supporting line at every point, and Jensen's inequality is the mean of that.

theorem chord_at_a_share
  let f : real -> real
  let u, v : real
  assume convex(f), 0 <= s <= 1
  claim forall x in real : forall y in real : forall r in real : 0 <= r and r <= 1 => f(r*x + (1 - r)*y) <= r*f(x) + (1 - r)*f(y)
  claim f(s*u + (1 - s)*v) <= s*f(u) + (1 - s)*f(v)

theorem slopes_rise
  let f : real -> real
  let m : real
  assume convex(f), j > 0, k > 0
  define s = k/(j + k)
  claim f(s*(m - j) + (1 - s)*(m + k)) <= s*f(m - j) + (1 - s)*f(m + k) by chord_at_a_share
  claim f(m) <= s*f(m - j) + (1 - s)*f(m + k)
  claim (f(m) - f(m - j))/j <= (f(m + k) - f(m))/k

theorem a_number_between
  let low, high : real -> real
  assume forall j in real : forall k in real : j > 0 and k > 0 => low(j) <= high(k)
  define top = sup(low(j) for j in real if j > 0)
  claim forall j in real : j > 0 => low(j) <= high(1)
  claim forall k in real : k > 0 => low(k) <= top and top <= high(k)
  claim exists c in real : forall k in real : k > 0 => low(k) <= c and c <= high(k)

theorem a_slope_between
  let f : real -> real
  let m, c, x : real
  assume forall k in real : k > 0 => (f(m) - f(m - k))/k <= c and c <= (f(m + k) - f(m))/k
  claim x < m => (f(m) - f(m - (m - x)))/(m - x) <= c
  claim x > m => c <= (f(m + (x - m)) - f(m))/(x - m)
  claim f(x) >= f(m) + c*(x - m)

theorem a_line_below
  let f : real -> real
  let m : real
  assume convex(f)
  claim forall j in real : forall k in real : j > 0 and k > 0 => (f(m) - f(m - j))/j <= (f(m + k) - f(m))/k by slopes_rise
  claim exists c in real : forall k in real : k > 0 => (f(m) - f(m - k))/k <= c and c <= (f(m + k) - f(m))/k by a_number_between
  claim exists c in real : forall x in real : f(x) >= f(m) + c*(x - m) by a_slope_between

theorem mean_of_a_supporting_line
  let X : random(real)
  let f : real -> real
  assume convex(f)
  claim exists c in real : forall x in real : f(x) >= f(E(X)) + c*(x - E(X)) by a_line_below
  claim f(E(X)) <= E(f(X))
