# No free lunch. The inputs are uniform on 2*m points, so a sample of m leaves at least m of them unseen. Fix the inputs
# of the sample, and let a coin choose each label of the target.

let m : int
let seen, unseen ~ signs^m

# guess(seen, j) is the label that the learner gives to the unseen point j. Some target is at least as bad as the mean.
theorem no_free_lunch
  let guess : (int -> real, int) -> real
  assume forall j in 1..m : guess(seen, j) = 1 or guess(seen, j) = -1
  define mistakes = sum(indicator(guess(seen, j) != unseen[j]) for j in 1..m)
  define loss = mistakes/(2*m)
  claim forall j in 1..m : P(guess(seen, j) != y for y ~ signs) = 1/2
  calc
    E(loss)
      = E(sum(P(guess(seen, j) != y for y ~ signs) for j in 1..m))/(2*m)
      = 1/4
  # The reverse of Markov's inequality.
  claim loss <= 1/2
  claim loss <= 1/8 + 3/8*indicator(loss > 1/8)
  claim E(loss) <= E(1/8 + 3/8*indicator(loss > 1/8))
  claim P(loss > 1/8) >= 1/3

# On the points that it has seen, a learner may well be right.
erratum every_guess_is_a_coin
  let guess : (int -> real, int) -> real
  assume forall j in 1..m : guess(seen, j) = 1 or guess(seen, j) = -1
  claim E(sum(indicator(guess(seen, j) != seen[j]) for j in 1..m)) = m/2
