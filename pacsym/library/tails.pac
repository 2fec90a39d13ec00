# The Gaussian tail, and the divergence between two coins.

theorem gaussian_tail
  assume x >= 0
  claim 1 - Phi(x) <= exp(-x^2/2)/2

theorem mills_ratio
  assume x > 0
  claim 1 - Phi(x) <= exp(-x^2/2)/(x*sqrt(2*pi))
  claim 1 - Phi(x) >= x/(1 + x^2)*exp(-x^2/2)/sqrt(2*pi)

axiom polya
  source "Pólya, Remarks on computing the probability integral in one and two dimensions, Berkeley Symposium (1949)"
  assume x >= 0
  claim 2*Phi(x) - 1 <= sqrt(1 - exp(-2*x^2/pi))

theorem pinsker
  assume 0 <= q <= 1, 0 < p < 1
  claim kl(q, p) >= 2*(q - p)^2

theorem cosh_below_a_gaussian
  let x : real
  claim cosh(x) <= exp(x^2/2)
