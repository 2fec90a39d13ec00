"""What the field usually means by a letter. Each string is a set of letters."""

# Indices and counts
MEMBER_INDICES = "ij"  # of a member of a sample, or of a coordinate
INDICES = MEMBER_INDICES + "k"
PAIRED_INDICES = INDICES + "l"  # those that may run together under one sum
OPEN_INDICES = INDICES + "t"  # those that a sum may leave unwritten
ROUNDS = "kt"
INDEX_LETTERS = "ijklℓmnrstτTNK"  # all that may stand as an index
COUNTS = "dmnKMNT"
SAMPLE_SIZES = "mnN"
DIMENSIONS = "dkmnp"
INTEGERS = "dmn"  # wherever they stand

# Data and chance
DATA = "xyz"
EXAMPLES = "xz"
LABELS = "yY"
RANDOM = "XYZ"
SIGNS = "σε"
NOISE = SIGNS + "ξ"
EVENTS = "ABCEG"
LAW_LETTERS = "PQDμνπρ"
DATA_LAWS = "PQD"
DRAWN = "xyzXYZSσεξζhfgwuvUVWaA"  # under E, the others name a law

# Vectors and matrices
WEIGHTS = "wθ"
COEFFICIENTS = WEIGHTS + "β"
VECTORS = "uvx" + WEIGHTS
GRADIENTS = "g∇"
MATRICES = "ABHMQUVWΣΛ"
FORMS = "AHMQΣΛ"  # the matrices of quadratic forms
COVARIANCES = "Σ"  # between bars, these give a determinant
RATES = "γρe"  # their power T is no transpose

# Functions and sets
HYPOTHESES = "fgh"
FUNCTIONS = HYPOTHESES + "φϕψ"
FEATURES = "φϕψΦ"  # their values may be vectors
OBJECTIVES = "EFJLRfℓ"
CLASS_LETTERS = "HCFGS"
NUMBER_SETS = "RNZ"

# Where nothing else tells
BEFORE_ARGUMENTS = FUNCTIONS + "ℓΦΨΠΓLFGPEKσ"  # with a bracket after them, these are functions
BEFORE_FACTORS = "abcdkmnpqrstxyzCMNTαβγδεηλμρθτκ"  # and these are numbers
SCALARS = "abcdijklmnpqrstαβγδεηκλμρστCKLNRTY"  # beside a vector
PARAMETERS = "fhθabcdijklmnpqrstαβγδεηκλμρστBCKLMNRT"  # not random
INDEXED_PARAMETERS = "cαβγηλμΔ"  # nor these with an index
CONSTANTS = "dijklmntδλ"  # nor these, though nothing else in a mean is
