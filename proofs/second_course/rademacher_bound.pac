# Symmetrisation, and what it gives for the risk of empirical risk minimisation with a real-valued loss.

let n : int
let Z, H : set
let D : law(Z)
let loss : (H, Z) -> real
let S ~ D^n
let s ~ signs^n
define L(h) = E(loss(h, z) for z ~ D)
define Lhat(h) = sum(loss(h, S[i]) for i in 1..n)/n
define complexity = E(sup(sum(s[i]*loss(h, S[i]) for i in 1..n)/n for h in H))

# The risk is the mean loss on a ghost sample T. Swapping S[i] with T[i] changes no law, and flips the sign of a term.
theorem the_ghost_sample
  let T ~ D^n
  calc
    E(sup(L(h) - Lhat(h) for h in H))
      = E(sup(E(sum(loss(h, U[i]) - loss(h, S[i]) for i in 1..n)/n for U ~ D^n) for h in H))
      <= E(sup(sum(loss(h, T[i]) - loss(h, S[i]) for i in 1..n)/n for h in H))
      = E(sup(sum(s[i]*(loss(h, T[i]) - loss(h, S[i])) for i in 1..n)/n for h in H))
      <= E(sup(sum(s[i]*loss(h, T[i]) for i in 1..n)/n for h in H) + sup(sum(-s[i]*loss(h, S[i]) for i in 1..n)/n for h in H))
      = complexity + E(sup(sum(-s[i]*loss(h, S[i]) for i in 1..n)/n for h in H))
      = 2*complexity

# The mean of a supremum is above the supremum of the means, which here are all 0.
erratum the_supremum_leaves_the_mean
  claim E(sup(L(h) - Lhat(h) for h in H)) <= sup(E(L(h) - Lhat(h)) for h in H)

# `fit` is any rule that does at least as well on the sample as the fixed member `best`.
theorem excess_risk_of_a_minimiser
  let fit : (int -> Z) -> H
  let best in H
  assume forall h in H : forall z in Z : 0 <= loss(h, z) <= 1
  assume Lhat(fit(S)) <= Lhat(best)
  define gap = sup(L(h) - Lhat(h) for h in H)
  claim L(fit(S)) <= Lhat(best) + gap
  claim E(Lhat(best)) = L(best)
  claim E(gap) <= 2*complexity
  calc
    E(L(fit(S)))
      <= E(Lhat(best) + gap)
      = L(best) + E(gap)
      <= L(best) + 2*complexity

# Only for a member that was fixed beforehand is the empirical risk unbiased.
erratum the_training_loss_is_unbiased
  let fit : (int -> Z) -> H
  claim E(Lhat(fit(S))) = E(L(fit(S)))
