# The Bayes error of two textbook mixtures, of a finite table, and of whole families.

define normals = mixture(pos=Normal(2, 1), neg=Normal(-2, 1), prior=1/2)
define betas = mixture(pos=Beta(4, 1), neg=Beta(1, 4), prior=1/2)

theorem two_normals
  let x : real
  claim posterior(normals, x) = 1/(1 + exp(-4*x))
  claim posterior(normals, x) >= 1/2 <=> x >= 0
  claim bayes_boundary(normals) = 0
  calc
    bayes_error(normals)
      = risk(threshold(0), normals)
      = Phi(-2)
  claim 0.02275 < Phi(-2) < 0.02276

theorem two_betas
  claim bayes_boundary(betas) = 1/2
  claim bayes_error(betas) = 1/16
  assume 0 <= b <= 1
  calc
    risk(threshold(b), betas)
      = (b^4 + (1 - b)^4)/2
      >= 1/16

theorem no_threshold_beats_the_bayes_error
  let b : real
  claim risk(threshold(b), betas) >= 1/16

theorem no_classifier_beats_the_bayes_error
  let h : hypothesis
  claim risk(h, normals) >= Phi(-2)

# A labelling function would make the Bayes error 0, so neither mixture has one.
theorem labelling_functions_have_no_error
  claim bayes_error(labelled(Normal(0, 1), threshold(0))) = 0
  claim bayes_error(finite([(0, 0, 1/3), (1, 1, 2/3)])) = 0

erratum the_mixtures_have_a_labelling_function
  claim bayes_error(normals) = 0 or bayes_error(betas) = 0

# Agnostic learning reaches the best in the class, which may be far from the Bayes error.
theorem constants_are_coins
  claim risk(threshold(-inf), betas) = 1/2
  claim risk(threshold(inf), betas) = 1/2

erratum the_best_in_a_class_is_nearly_bayes
  claim min(risk(threshold(-inf), betas), risk(threshold(inf), betas)) <= bayes_error(betas) + 0.1

erratum risk_of_the_rounded_threshold
  claim |risk(threshold(0.4996), betas) - 0.06250018| <= 0.000000005

theorem the_printed_risk_is_that_of_an_unrounded_threshold
  claim risk(threshold(0.4996), betas) = 0.0625002400000256
  claim |risk(threshold(0.499649), betas) - 0.06250018| <= 0.000000005

# An empirical risk below the Bayes error is luck, of a kind that one sample in twenty has.
theorem a_lucky_sample
  claim 0.0535*2000 = 107
  claim 0.0535 < bayes_error(betas)
  claim |binomial_cdf(107, 2000, bayes_error(betas)) - 0.0505| < 0.00005

theorem noise_is_the_error_at_a_point
  assume 0 < x < 1
  claim posterior(betas, x) = x^3/(x^3 + (1 - x)^3)
  claim noise(betas, x) = min(posterior(betas, x), 1 - posterior(betas, x))
  claim noise(betas, x) <= 1/2
  claim noise(betas, 1/2) = 1/2

theorem the_bayes_error_is_the_mean_noise
  define table = finite([(0, 1, 1/15), (0, 0, 4/15), (1, 1, 1/5), (1, 0, 2/15), (2, 1, 3/10), (2, 0, 1/30)])
  calc
    bayes_error(table)
      = risk(bayes_classifier(table), table)
      = sum(noise(table, x)/3 for x in 0..2)
      = 7/30

theorem shifted_laws
  assume mu > 0, sigma > 0
  claim bayes_error(mixture(pos=Normal(mu, 1), neg=Normal(-mu, 1), prior=1/2)) = Phi(-mu)
  claim bayes_error(mixture(pos=Normal(mu, sigma), neg=Normal(-mu, sigma), prior=1/2)) = Phi(-mu/sigma)
  claim bayes_error(mixture(pos=Laplace(mu, sigma), neg=Laplace(-mu, sigma), prior=1/2)) = exp(-mu/sigma)/2

theorem unequal_priors
  claim bayes_boundary(mixture(pos=Beta(4, 1), neg=Beta(1, 4), prior=8/9)) = 1/3
  claim bayes_error(mixture(pos=Beta(4, 1), neg=Beta(1, 4), prior=8/9)) = 8/243
  assume 0 < p < 1
  define b = log((1 - p)/p)/2
  claim bayes_error(mixture(pos=Normal(1, 1), neg=Normal(-1, 1), prior=p)) = p*Phi(b - 1) + (1 - p)*Phi(-b - 1)
