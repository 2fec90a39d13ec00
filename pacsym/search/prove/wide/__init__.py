"""The proof search for the wider language.

A written step changes one thing, so the search strips what the two sides share, and hands what is left to the prover
for numbers, with the instances of facts and lemmas that bear on it.

    engine       the prover: goals, depth, and the call of the prover for numbers
    atoms        what a condition speaks of
    instances    the instances of quantified facts that bear on some atoms
    ground       a goal by arithmetic on those instances
    gaps         whether those leave a binder of the goal unbounded
    logic        connectives, quantifiers, cases and induction
    descent      the same operator on both sides, and monotone functions around a binder
    averages     sums, means and integrals: all under one binder
    integrating  a fact under a binder
    summing      a fact about each round, added up
    potentials   a sum over the rounds against where a sequence starts
    jensen       Jensen's inequality for a function with a formula
    schwarz      Cauchy-Schwarz and the triangle inequality for binders
    extremes     suprema and minimisers
    bounded      the mean of what is made of bounded parts exists
    tails        Markov's inequality and the union bound
    chernoff     tail bounds from generating functions
    symmetry     the symmetry of random signs
    views        definitions, and the other normal forms
    solving      an equation between vectors, solved for one of them
    reindexing   sums that are shifted or reversed
    lemmas       the library, earlier steps and other theorems
    quoting      a goal that is an instance of a theorem or a fact, as it is written
    pruning      whether a subgoal fails in a small model
    trimming     a proof without what it does not need
    tactics      the order in which all these are tried
"""
