"""The normal form of the wider language, for terms in which nothing is random: each draw is a bound variable.

Every term has a value here, even one that does not exist. A mean, a series or an integral is extended linearly to all
functions, and a supremum so that it still commutes with shifts and positive multiples. Any other law asks that the term
converges.

    clauses      a quantified fact as a rule that can be instantiated
    regularity   which means may be taken to exist
    loosening    the most general term that a written part grants
    domains      the values of a bound variable
    setting      what all normalisers of one step share
    relevance    which facts are worth a look
    knowledge    what the facts say under binders: signs, members, almost-sure facts, definitions
    conditions   conditions and their indicators
    ranges       sums over integers, shifted or through sums from 1
    functionals  sums, means, series and integrals; products and suprema
    draws        independence, sequences of draws and conditional laws
    vectors      linear combinations, inner products and norms
    gradients    of a written-out function of a vector
    normal       the normaliser that joins them
"""
