# No classifier beats the Bayes rule, and the Bayes error is the expected noise.
#
# One labelled point is drawn. `positive` is the event that its label is +1, and `eta` is the probability of that given
# the input. A classifier is the event that it answers +1, which the input decides. What makes `eta` the conditional
# probability is that P(positive and A) = E(eta*indicator(A)) for every event A that the input decides.

let positive, answers : event
let eta : random
assume 0 <= eta <= 1
define bayes = eta >= 1/2
define noise = min(eta, 1 - eta)
define wrong(A) = (A and not positive) or (positive and not A)
define wrong_given_input(A) = indicator(A)*(1 - eta) + indicator(not A)*eta

theorem noise_at_an_input
  claim 0 <= noise <= 1/2
  claim wrong_given_input(bayes) = noise
  claim wrong_given_input(answers) >= noise

theorem bayes_rule_is_optimal
  assume P(positive) = E(eta)
  assume P(positive and answers) = E(eta*indicator(answers))
  assume P(positive and bayes) = E(eta*indicator(bayes))
  calc
    P(wrong(bayes))
      = P(bayes) + P(positive) - 2*P(positive and bayes)
      = E(indicator(bayes) + eta - 2*eta*indicator(bayes))
      = E(noise)
      <= E(indicator(answers) + eta - 2*eta*indicator(answers))
      = P(answers) + P(positive) - 2*P(positive and answers)
      = P(wrong(answers))
  claim P(wrong(bayes)) = E(noise)

# If the input decides the label, there is no noise.
theorem deterministic_labels
  assume eta = 0 or eta = 1
  claim E(noise) = 0

erratum the_bayes_rule_never_errs
  assume P(positive) = E(eta), P(positive and bayes) = E(eta*indicator(bayes))
  claim P(wrong(bayes)) = 0
