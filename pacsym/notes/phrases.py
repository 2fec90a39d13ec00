"""The English phrases that say something of a name, each with what it means. `$` stands for an inline formula."""

import re
from functools import partial

from pacsym.notes.words import DESCRIBING

_any = partial(re.compile, flags=re.IGNORECASE)
NUMBERS = {"zero": "0", "one": "1", "unit": "1"}
_VALUE = r"(\$|\d+(?:\.\d+)?\b|zero\b|one\b)"
_IID = r"\bi\.?i\.?d\b|independent(?:ly)?,? (?:and )?identically|independent (?:copies|samples|draws)"

# The kinds of `meaning.Hint`. What is "adaptive" is made from the data, and the law of what is "unsigned" is not that
# of a sign. A "quantity" need not be whole, and what is "free" has no usual range. An "other" thing is no minimiser.
KINDS = {
    "rademacher": _any(r"\brademacher (?!complex|averag|process)|\brademacher$|(?<!biased )(?:random|uniform) signs?"),
    "iid": _any(_IID),
    "independent": _any(r"\bindependent(?:ly)?\b(?! of| copy)"),
    "integer": _any(r"\b(?:integers?|(?:natural|whole) numbers?|sample size)\b|\b(?:the|total) number$"),
    "matrix": _any(r"\bmatri(?:x|ces)\b|\boperators?$"),
    "vector": _any(r"\bvectors?\b(?! space)"),
    "law": _any(r"\b(?:distributions?|probability measures?|laws?)\b(?! function)"),
    "weights": _any(r"\bprobability vectors?"),
    "normaliser": _any(r"\bnormali[sz](?:er|(?:ing|ation) (?:factor|constant|term))"),
    "event": _any(r"\bevents?\b"),
    "finite set": _any(r"\bfinite (?:\w+ )?(?:sets?|class(?:es)?|family)\b"),
    "set": _any(r"\b(?:(?:sub)?sets?|class(?:es)?|family)\b"),
    "function": _any(r"\b(?:functions?|kernel)\b(?! (?:class|space|famil))"),
    "random": _any(r"\brandom\b|\br\.v\b|sub-?gaussian|(?:stopping|hitting|first) time|martingale|\bnoise$"),
    "martingale": _any(r"(?<![\w-])(?<!local )(?<!reverse )(?<!reversed )(?<!backward )(?<!backwards )martingale$"),
    "supermartingale": _any(r"^an? (?:non-?negative )?super-?martingale$"),
    "submartingale": _any(r"^an? (?:non-?negative )?sub-?martingale$"),
    "differences": _any(r"\bmartingale difference(?:s| sequence)?$"),
    "adaptive": _any(
        r"\b(?:chosen|selected|estimated|learn(?:ed|t)|computed|depend\w*) (?:from|using|on|based on) (?:the )?"
        r"(?:training |observed )?(?:data|sample)|data.dependent|^the m(?:in|ax)imi[sz]er$"
        r"|\b(?:algorithm|learner) (?:returns|outputs|picks|chooses)|\b(?:returned|output|chosen|produced) by\b"
        r"|^(?:the|an?|any) (?:output|erm|empirical risk minimi[sz]er|consistent)\b"
        r"|^the (?:total )?number of (?:heads|tails|successes|ones|times|hits|failures|arrivals)"
    ),
    "other": _any(
        r"^(?:the|their|an?) (?!(?:global |unique |true )?(?:minimi|optim|best|empirical risk minimi|erm\b)"
        r"|(?:sample |empirical )?(?:mean|average))"
    ),
    "complex": _any(r"\bcomplex (?:numbers?|vectors?|matri)|complex.valued"),
    "unsigned": _any(r"\b(?:gaussians?|normals?|bernoullis?|poisson|exponential|laplace)\b"),
    "fixed": _any(r"\b(?:fixed|deterministic|constants?)\b"),
    "real": _any(r"\b(?:real numbers?|reals|scalars?)\b|\b(?:real(?:.valued)?|continuous) random variables?$"),
    "quantity": _any(r"\b(?:distance|median|slope|radius|diameter)$"),
    "free": _any(
        r"\b(?:real numbers?|reals?|signs?|noise|eigenvalues?|difference|regret|martingale|log.likelihood)$"
        r"|\bbayes\b|\b(?:target|true \w+|regression) function"
    ),
}

# The patterns below have a statement in LaTeX, in which #1 is the name, and #2 and #3 are the pattern's groups.
# What stands before a ∀ holds for all that stands after it.

_NOT_A_NOUN = r"(?! (?:combination|hull|conjugate|surrogate|relaxation))"
_OF_A_NUMBER = (
    r"(?=\s*$|\s*[,.$]|\s+(?:and|real|number|constant|integer(?!-(?!valued random))|scalar|random|variable|function"
    r"|parameter|sequence|loss|weight|measurable|convex|(?:non-?|strictly )?(?:in|de)creasing|monoton))"
)
CONVEX, CONCAVE = r"\operatorname{convex}(#1)", r"\operatorname{concave}(#1)"
STRONGLY_CONVEX = r"\operatorname{stronglyconvex}(#1, #2)"
SMOOTH, LIPSCHITZ = r"\operatorname{smooth}(#1, #2)", r"\operatorname{lipschitz}(#1, #2)"
SHAPES = ("convex", "concave", "stronglyconvex", "smooth", "lipschitz")
SUBGAUSSIAN = r"\operatorname{subgaussian}(#1, #2)"
DRAWN, INDEPENDENT = r"#1 \sim #2", r"#1 \perp #2"
UNINFORMATIVE, MARKOV = r"I(#1; #2) = 0", r"I(#1; #3 | #2) = 0"
IS_SUBGRADIENT = "is a subgradient of"
UNBIASED = r"\mathbb{E}[#1] = \mathbb{E}[#2]"
UNIFORM = r"#1 \sim \mathrm{Unif}(#2)"
_BERNOULLI = r"#1 \sim \mathrm{Ber}(#2)"
_PLAIN = r"(?<!strictly )(?<!non-)(?<!non )\b"
_OF_A_FUNCTION = r"(?! (?:sequence|order|in\b|family|sets|events))"
# In the words up to the noun
QUALITIES = (
    (_any(r"(\$)[\s-]*strongly[\s-]convex"), STRONGLY_CONVEX),
    (_any(rf"\bconvex\b{_NOT_A_NOUN}"), CONVEX),
    (_any(r"\bconcave\b"), CONCAVE),
    (_any(r"\bclosed\b(?! (?:under|form))|\bcompact\b"), r"\operatorname{closed}(#1)"),
    (_any(r"(\$)[\s-]*(?:smooth|gradient.lipschitz|lipschitz(?: continuous)? gradients?)"), SMOOTH),
    (_any(r"(\$)[\s-]*lipschitz(?!(?: continuous)? (?:grad|hess|deriv|smooth))"), LIPSCHITZ),
    (_any(r"(\$)[\s-]*sub-?gaussian"), SUBGAUSSIAN),
    (_any(rf"(?<![\w-])positive\b{_OF_A_NUMBER}"), r"#1 > 0"),
    (_any(rf"\bnon-?negative\b{_OF_A_NUMBER}"), r"#1 \ge 0"),
    (_any(rf"(?<![\w-])negative\b{_OF_A_NUMBER}"), r"#1 < 0"),
    (_any(r"\bunit (?:norm )?vectors?"), r"\left\| #1 \right\| = 1"),
    (_any(r"(?:\ba sign|\bsigns)$"), r"#1 \in \{-1, 1\}"),
    (_any(r"\bstandard (?:gaussian|normal)s?(?: (?:random )?variables?)?$"), r"#1 \sim N(0, 1)"),
    (_any(r"\bbernoulli ?(\$)(?: (?:random )?variables?)?$"), _BERNOULLI),
    (_any(r"(?<!symmetric )\b(?:bernoulli|indicator|0.1)(?: random)?(?: variables?)$"), r"#1 \in \{0, 1\}"),
    (_any(r"(\$)(?:[ -]distributed)? (?:random )?variables?$|(?<=i\.d\. )(\$)$"), DRAWN),
    (_any(r"\bsymmetric(?=,? (?:and )?(?:positive|psd|matri))"), r"u''^\top #1 v'' = v''^\top #1 u'' ∀ u'', v''"),
    (_any(r"\bpositive (?:semi-?)?definite(?! kernel| function)|\bpsd\b(?! kernel)"), r"#1 \succeq 0"),
    (_any(rf"(?:\bnon-?de|{_PLAIN}in)creasing{_OF_A_FUNCTION}"), r"#1(s'') \le #1(t'') ∀ s'', t'' : s'' \le t''"),
    (_any(rf"(?:\bnon-?in|{_PLAIN}de)creasing{_OF_A_FUNCTION}"), r"#1(s'') \ge #1(t'') ∀ s'', t'' : s'' \le t''"),
    (_any(rf"\bstrictly increasing{_OF_A_FUNCTION}"), r"#1(s'') < #1(t'') ∀ s'', t'' : s'' < t''"),
    (_any(rf"\bstrictly decreasing{_OF_A_FUNCTION}"), r"#1(s'') > #1(t'') ∀ s'', t'' : s'' < t''"),
)
_WHOSE = r"(?:(?!conditional|empirical|sample|asymptotic)\w+ )?"
_MODULUS = r"(?: \w+)?,? with (?:\w+ ){0,2}?(?:parameter|constant|modulus) (\$)"
_AT_MOST = r"(?:at most|(?:upper )?bounded by|no (?:more|larger|greater) than)"
_AFTER_VERB = r"(?:(?<=is )|(?<=are )|(?<=be ))"
_RANGED = r"\b(?:bounded|lies?|numbers?|values?|variables?|constant|strictly) "
WITHIN = r"#1 \in #2"
_END = r"(?: almost surely| a\.s)?[\s,.]*$"
# In all the words about it
DETAILS = (
    (_any(r"\ba probability[\s,.]*$"), r"0 \le #1 \le 1"),
    (_any(r"sub-?gaussian.*\b(?:variance prox(?:y|ies)|proxy) (\$)"), r"\operatorname{subgaussian}(#1, \sqrt{#2})"),
    (_any(r"sub-?gaussian.*\bwith parameters? (\$)"), SUBGAUSSIAN),
    (_any(rf"\bstrongly[ -]convex{_MODULUS}"), STRONGLY_CONVEX),
    (_any(rf"\b(?:smooth|lipschitz(?: continuous)? gradients?){_MODULUS}"), SMOOTH),
    (_any(rf"\blipschitz(?!(?: continuous)? (?:grad|hess|deriv|smooth)){_MODULUS}"), LIPSCHITZ),
    (_any(r"\bwith (?:an? )?(\$)[\s-]*lipschitz(?: continuous)? gradients?"), SMOOTH),
    (
        _any(rf"\b(?:with|has|have|and) {_WHOSE}(?:means?|expectations?|expected value) {_VALUE}"),
        r"\mathbb{E}[#1] = #2",
    ),
    (_any(r"\b(?:zero[\s-]mean|mean[\s-]zero|cent(?:e?red)\b(?! at)|martingale difference)"), r"\mathbb{E}[#1] = 0"),
    (_any(rf"\b(?:with|has|have|and) {_WHOSE}variances? {_VALUE}|\b(unit) variance"), r"\operatorname{Var}(#1) = #2"),
    (_any(rf"\b(?:with|has|have|and) {_WHOSE}standard deviations? {_VALUE}"), r"\sqrt{\operatorname{Var}(#1)} = #2"),
    (_any(rf"{_AFTER_VERB}the standard deviation of (\$){_END}"), r"\sqrt{\operatorname{Var}(#2)} = #1"),
    (_any(rf"\bvariances? {_AT_MOST} {_VALUE}"), r"\operatorname{Var}(#1) \le #2"),
    (
        _any(rf"(?<!sub)(?<!sub-)\b(?:gaussian|normal)[a-z ]* with mean {_VALUE} and variance {_VALUE}"),
        r"#1 \sim N(#2, #3)",
    ),
    (_any(r"\bbernoulli[a-z ]* with (?:parameters?|means?|bias|success probabilit\w+) (\$)"), _BERNOULLI),
    (
        _any(r"\b(?:drawn|sampled|distributed|i\.i\.d\.?|draws|samples)[a-z. ]*? (?:from|according to|as)[a-z ]* (\$)"),
        DRAWN,
    ),
    (_any(r"\ban unbiased estimat\w+ (?:of|for) (\$)"), UNBIASED),
    (_any(r"\bindependent of (\$)(?![\w ]* (?:given|conditional))"), INDEPENDENT),
    (
        _any(r"\b(?:values|bounded|lies?|lying|supported) (?:in|on|within) (?:the (?:interval|range|set) )?(\$)"),
        WITHIN,
    ),
    (
        _any(rf"(?:{_RANGED}|{_AFTER_VERB})between {_VALUE} and {_VALUE}"),
        r"#2 \le #1 \le #3",
    ),
    (_any(rf"\bbounded by {_VALUE} in absolute value"), r"\left| #1 \right| \le #2"),
    (_any(rf"\b(?:with|has|have) (?:euclidean )?(?:norm|length)s? {_AT_MOST} {_VALUE}"), r"\left\| #1 \right\| \le #2"),
    (_any(rf"{_AFTER_VERB}{_AT_MOST} {_VALUE}{_END}"), r"#1 \le #2"),
    (_any(rf"{_AFTER_VERB}at least {_VALUE}{_END}"), r"#1 \ge #2"),
    (_any(r"\buniform(?:ly(?: distributed)?)? (?:on|over|in|from) (\$)[\s,.]*$"), UNIFORM),
    (
        _any(r"\b(?:set|class|family) (?:with|of) (\$) (?:elements|hypotheses|functions|members)"),
        r"\left| #1 \right| = #2",
    ),
    (
        _any(
            r"\b(?:set|class|family) of (?:\w+ )?functions (?:\w+ ){0,2}?"
            r"(?:from \$ (?:in)?to|values in|bounded in) (\$)"
        ),
        r"f''(z'') \in #2 ∀ f'' \in #1 ∀ z''",
    ),
    (_any(rf"{_AFTER_VERB}the (?:mean|expectation|expected value) of (\$){_END}"), r"\mathbb{E}[#2] = #1"),
    (_any(rf"{_AFTER_VERB}an upper bound (?:on|for) (\$){_END}"), r"#2 \le #1"),
    (_any(rf"{_AFTER_VERB}a lower bound (?:on|for) (\$){_END}"), r"#2 \ge #1"),
    (_any(rf"{_AFTER_VERB}the (?:minimum|minimal|least) value of (\$){_END}"), r"#1 \le #2(u'') ∀ u''"),
    (_any(rf"{_AFTER_VERB}the diameter of (\$){_END}"), r"\|u'' - v''\| \le #1 ∀ u'', v'' \in #2"),
    (_any(rf"{_AFTER_VERB}the variance of (\$){_END}"), r"\operatorname{Var}(#2) = #1"),
    (_any(r"\b(?:set|class|family) of (?:size|cardinality) (\$)"), r"\left| #1 \right| = #2"),
    (_any(rf"\b(?:events?,? (?:each )?(?:with|of)|has|have) probability {_AT_MOST} (\$)"), r"\Pr[#1] \le #2"),
    (_any(rf"\b(?:with|has|of) diameter (?:{_AT_MOST} )?(\$)"), r"\|u'' - v''\| \le #2 ∀ u'', v'' \in #1"),
    (_any(r"\bthe (?:euclidean )?projection of (\$) on(?:to)? (\$)"), r"#1 = \operatorname{project}(#2, #3)"),
)
# Of "#1 and #2"
PAIRS = (
    (_any(r"(?:two )?independent events"), r"\Pr[#1 \cap #2] = \Pr[#1] \Pr[#2]"),
    (_any(r"(?:two )?(?:disjoint|mutually exclusive) events|mutually exclusive"), r"\Pr[#1 \cap #2] = 0"),
    (_any(r"(?:two )?independent(?: (?:real(?:-valued)? )?random variables)?"), INDEPENDENT),
    (_any(r"uncorrelated(?: random variables)?"), r"\mathbb{E}[#1 #2] = \mathbb{E}[#1] \mathbb{E}[#2]"),
    (_any(r"orthogonal(?: vectors)?|perpendicular"), r"\langle #1, #2 \rangle = 0"),
)
# In any part of a sentence. The name is the group `name`.
MENTIONS = (
    (_any(r"(?<![\w-])(?<!strong )convexity of (?P<name>\$)"), CONVEX),
    (_any(r"(?<![\w-])concavity of (?P<name>\$)"), CONCAVE),
    (_any(r"(\$)[\s-]*strong[ -]convexity of (?P<name>\$)"), STRONGLY_CONVEX),
    (_any(r"(\$)[\s-]*smoothness of (?P<name>\$)"), SMOOTH),
    (_any(r"\bgradient of (?P<name>\$) is (\$)[\s-]*lipschitz"), SMOOTH),
    (_any(r"\bgradient of (?P<name>\$) is lipschitz(?: continuous)? with constant (\$)"), SMOOTH),
    (_any(r"(?<!conditional )\bindependence (?:of|between) (?P<name>\$) and (\$)"), INDEPENDENT),
    (_any(r"\bdiameter of (?P<name>\$) is (?:at most )?(\$)"), r"\|u'' - v''\| \le #2 ∀ u'', v'' \in #1"),
)
# What a name is defined to be. The formula among the words is a condition.
EVENTS = (
    (_any(r"the (?:\w+ )?event(?: that| where| in which)? (\$)[\s,.]*"), r"#1 = \{ #2 \}"),
    (
        _any(r"the indicator(?: random)?(?: variable)? (?:of|for|that)(?: the event)?(?: that)? (\$)[\s,.]*"),
        r"#1 = \mathbb{1}[#2]",
    ),
)
_QUANTITY = r"the (?:quantity|sum|average|mean|value|number|expression|difference|ratio|product|constant|vector|term) "
NAMING = _any(
    rf"\b(?:let|write|define|denote by) (?P<name>\$) (?:(?:be |denote |for |as |to be )?{_QUANTITY}|denote |stand for "
    r"|(?<=write \$ )for |(?<=define \$ )(?:as|to be) )\$(?=\s*(?:[.;]|,? and\b|, where\b|$))"
)
# Laws that the language does not have, by their names in a formula. #2 and #3 are their parameters.
NAMED_LAWS = (
    (
        _any(r"bin(?:om(?:ial)?)?"),
        2,
        (r"\mathbb{E}[#1] = #2 #3", r"\operatorname{Var}(#1) = #2 #3 (1 - #3)", r"0 \le #1 \le #2"),
    ),
    (_any(r"poi(?:ss?(?:on)?)?"), 1, (r"\mathbb{E}[#1] = #2", r"\operatorname{Var}(#1) = #2", r"#1 \ge 0")),
    (_any(r"sg|subg(?:aussian)?"), 1, (r"\operatorname{subgaussian}(#1, \sqrt{#2})",)),
)
# And those that it has, for the members of a sequence whose joint law is not given.
MARGINAL_LAWS = ((_any(r"ber(?:n(?:oulli)?)?"), 1, (r"\mathbb{E}[#1] = #2", r"#1 \in \{0, 1\}")),)
LAW = _any(r"(?:[N𝒩]|Ber\w*|Normal|U\w*)[(\[].*|[DPQμνπρ𝒟𝒫𝒬](?:_\w+)?")  # a formula, as it prints
SIMPLEX = re.compile(r"[^=<>≤≥]+∈Δ(?:[_^(].*)?")  # a formula, as it prints
COPY = _any(r"\b(?:independent|i\.?i\.?d\.?) cop(?:y|ies) of (?:[a-z.]+ ){0,3}(?P<of>\$)")
COIN = _any(r"\$ with probability (?P<chance>\$),? and (?P<other>\$|0|zero) (?:otherwise|with probability \$)")
FAIR = re.compile(r"(?:P|Pr|ℙ)[(\[{](?P<name>[^=]+)=[+-]?1[)\]}]=(?:P|Pr|ℙ)[(\[{](?P=name)=[+-]?1[)\]}]=(?:1/2|0\.5)")
OPTIMUM = _any(
    r"(?:(?:an?|the|any) (?:(?!local|approx|near)\w+ )?)?"
    r"(?P<which>min|max)imi[sz](?:er of|es|e|ing) (?P<of>\$)(?: (?:over|on|in) (?P<over>\$))?"
)
MEMBER = _any(
    rf"(?:(?:an?|any|some) )?(?:(?:{DESCRIBING}) )*(?:variables?|numbers?|constants?|parameters?|integers?|points?)"
    r" (?:that lies? )?in (?P<in>\$)"
)
SOLUTION = _any(r"(?:an?|the|any) (?:optimal )?(?:solution|m(?:in|ax)imi[sz]er) (?:of|to|in) (?:problem )?\(?(?P<of>†)")
SUBGRADIENT = _any(r"(?:an?|any|the) sub-?gradient of (?P<of>\$) at (?P<at>\$)")
CONSTRAINED = _any(r",? (?:over|on|in|among|within|subject|under|up to|plus|locally|approximately)\b")
AVERAGE = _any(r"(?:their|the) (?:(?:sample|empirical) )?(?P<which>average|mean|sum)\s*(?:[.,]|$)")
# A property that is said to hold on a part of the space, or in another norm, is not the plain one.
ON_A_PART = _any(
    r" (?:on|over|in) (?:the (?:\w+ ){0,2}?(?:interval|ball|simplex|neighbo\w+)"
    r"|(?:(?:an?|the) (?:[\w-]+,? ){0,3}?(?:set|domain|body) )?(?P<set>\$))"
)
IN_A_NORM = _any(r"[^.;]{0,30}?\b(?:with respect to|w\.?r\.?t\.?|in|under) (?:the |a )?(?:norm )?(?P<norm>\$)")

# Manners are what a sentence says of the whole document from there on. On each topic the last one counts.
# They are matched with each formula written out, between two $.
_SIGNS = r"\{(?:±1|-1,\+?1|\+?1,-1)\}"
_LABEL = r"(?<![\w'])(?:𝒴|Y|y(?:_\w|\^\(\w\))?)"
MANNERS = {
    "norm": {
        "any norm": _any(r"\b(?:any|an arbitrary|a general|some|arbitrary) norms?\b|‖\$ (?:be|is|denotes?) a norm\b"),
        "euclidean": _any(r"\beuclidean norm"),
    },
    "logarithm": {
        "binary log": _any(r"\blog(?:arithm)?s?\b(?!_)[^.;]*\bbase.\$?(?:2|two)\b|\bbase.\$?(?:2|two)\$? log"),
        "natural log": _any(r"\blog(?:arithm)?s are (?:\w+ ){0,2}natural|\blog\$? (?:is|denotes) the natural"),
    },
    "labels": {
        "signed labels": re.compile(rf"{_LABEL}[=∈]{_SIGNS}|[·*×]{_SIGNS}|\bmargins?\b|[Pp]erceptron|Ada[Bb]oost"),
        "other labels": re.compile(
            rf"{_LABEL}[=∈⊆⊂](?:\{{[01],[012]|\[|ℝ)|[·*×](?:\{{0,1\}}|ℝ\$)|[Rr]egression|[Ll]east.squares"
        ),
    },
    "hypotheses": {
        "signed hypotheses": re.compile(rf"\$h(?:_\w)?:[^$]*→{_SIGNS}|\$h(?:_\w)?\([^$]*\)∈{_SIGNS}|Ada[Bb]oost"),
        "other hypotheses": re.compile(r"\$h(?:_\w)?:[^$]*→(?:\{0|\[|ℝ)|real.valued (?:hypoth|classif|function)"),
    },
    "data": {
        "iid data": _any(rf"{_IID}|\b(?:drawn|sampled) independently"),
        "other data": _any(
            r"\b(?:not|non|no longer)[ -](?:\w+ )?i\.?i\.?d\b|\bmarkov chain|\badversar"
            r"|\bwithout replacement|\bmixing\b|\btime series"
        ),
    },
    "learner": {
        "erm": re.compile(r"\bERM\b|[Ee]mpirical [Rr]isk [Mm]inimi|minimi[sz]\w+ (?:of )?the (?:empirical|training)"),
        "other learner": _any(r"\bregulari[sz]|\bpenali[sz]|\bstructural risk|\bSRM\b"),
    },
    "projection": {
        "projection": _any(r"\bproject(?:ion|ed|s|ing)?\b|\bpythagor"),
        "other projection": _any(r"\bbregman"),
    },
    "loss": {
        "unit loss": _any(
            r"\bloss\w*\b[^.;]{0,50}\b(?:in|to|by) \$\[0,1\]\$|\$ℓ[:_][^$]*[→∈]\[0,1\]|\b(?:0.1|zero.one) loss"
        ),
        "other loss": _any(
            r"\b(?:squared?|hinge|logistic|exponential|log|absolute|linear|convex|unbounded) loss|\$ℓ:[^$]*→(?!\[0,1\])"
            r"|\bloss\w*\b[^.;]{0,50}\b(?:(?:in|to) \$\[(?!0,1\])|bounded by \$(?!1\$|\[0,1\]))"
            r"|\$ℓ[^$]*∈\[(?!0,1\])|\bregression\b"
        ),
    },
    "functions": {
        "convex functions": _any(r"\bconvex(?:ity)?\b"),
        "other functions": _any(r"\bconcav|\bnon-?convex|\b(?:not|without|no longer) (?:\w+ ){0,2}convex"),
    },
    "objective": {
        "minimum": _any(r"\bminimi[sz]|\bdescent|\bconvex"),
        "sum of terms": _any(r"\bcomposite|\bproximal|\bregulari[sz]|\bpenal"),
        "maximum": _any(
            r"\bmaximi[sz]|\bconcave|\bascent|\blikelihood|\breward|\bpolicy|\bsubmodular|\butility|\brevenue"
            r"|\bdual (?:problem|function|objective)"
        ),
    },
    "domain": {
        "constraints": _any(r"(?<!un)constrain|\bproject|\bfeasible|\bconvex (?:set|body|domain)|m(?:in|ax)_\{\w∈[^ℝ]")
    },
    "transforms": {"generating functions": _any(r"\bmoment.generating|\bm\.?g\.?f\b")},
    "information": {"entropy": _any(r"\bentrop|\bmutual information|\$[HI]\([A-Z][|∣;][A-Z]")},
    "variables": {
        "discrete variables": _any(r"\bdiscrete"),
        "other variables": _any(r"\bdifferential entrop|\bcontinuous (?:random )?(?:variable|distribution)"),
    },
    "complexity": {"rademacher complexity": _any(r"\brademacher (?:complexit|averag)")},
}
# The reasons that are given for a step, matched as manners are. A constant before one is a single letter.
_CONSTANT = r"(?:(?<![\w-])(?<!\$ )|(?<=\$\w\$-)|(?<=\$\w\$ ))"
_OF = r"\b(?: of \$(?P<of>[^$]+)\$|(?! param| const| of (?!the (?:loss|objective|function\b))))"
_IT_IS = r"\b(?:since|as|because) (?:the|each|our) (?:(?:loss |cost )?functions?|loss(?:es)?|objective) (?:is|are) "
REASONS = {
    "convex": _any(rf"(?<![\w-])(?<!strong )convexity{_OF}|{_IT_IS}convex\b"),
    "strongly convex": _any(rf"{_CONSTANT}strong[ -]convexity{_OF}|{_IT_IS}strongly[ -]convex\b"),
    "smooth": _any(rf"{_CONSTANT}(?:smoothness|descent lemma){_OF}"),
    "lipschitz": _any(rf"{_CONSTANT}lipschitz(?:ness| (?:continuity|property|assumption|condition)){_OF}"),
    "induction": _any(r"\binduct\w+ (?:hypothes|assumption)|\bby induction\b(?! on)|^\W*(?:by )?(?-i:I\.?H)\b"),
    "optimum": _any(
        r"\b(?:(?:optimi[sz]|m(?:in|ax)imi[sz])(?:e|ing)|(?:infimum|minimum)(?= over)|(?:this|it) holds(?= for))"
        r" (?:[a-z-]+ ){0,5}?"
        r"(?:over|with respect to|w\.r\.t\.?|in|the choice of|for(?= all| any| every))"
        r" (?:all |any |every )?\$(?P<of>\w)(?:[>≥]0|∈ℝ[^$]*)?\$"
    ),
    "best": _any(
        r"\b(?:(?:(?:optimi|m(?:in|ax)imi)[sz]ed|minimum is \w+) (?:at|by|for|when)(?: \w+ing)?"
        r"|optimal (?:[a-z-]+ ){0,3}?(?:is )?) ?\$(?P<of>\w)(?:\^?[*⋆·])?(?:=[^$]*)?\$"
    ),
    "tuned": _any(r"\b(?:optimi[sz]ing|tuning|(?:optimal|best) (?:choice|value|step|learning rate|parameter))\b"),
    "jensen": _any(r"\bjensen"),
    "iid": _any(r"^independence, i\.i\.d"),
    "at once": _any(r"^.*?(?:(?:probability|w\.p).*\b(?:all|every|any|each)\b|simultaneous|uniformly)"),
    "hoeffding": _any(r"\bhoeffding"),
    "hölder": _any(r"\bh\S{1,3}lder"),
    "solving": _any(r"\bsolv(?:e|ing)\b|\brearrang|\binvert"),
    "set to delta": _any(
        r"\b(?:set|setting|equat\w+) (?:this|it|the (?:right|rhs|bound|prob)[\w -]*?) (?:equal )?to \$δ\$"
    ),
    "independent": _any(
        r"(?<!conditional )(?<!pairwise )(?<!linear )\bindependence\b"
        r"(?! (?:of|between) (?!the (?:samples?|data|examples|draws|variables)))|^\W*(?:by )?indep\w*\W*$"
        r"|\b(?:samples?|data|examples|draws|variables|trials) are (?:drawn )?independent(?:ly)?\b(?! of)"
    ),
}
# What an adjective in a note on a row stands for
NOUNS = (
    (_any(r"\bstrongly[ -]convex\b"), "strong convexity"),
    (_any(r"\bconvex\b(?! (?:set|comb|hull|conj))"), "convexity"),
    (_any(r"\bsmooth\b"), "smoothness"),
    (_any(r"\blipschitz\b(?!.*grad)"), "lipschitzness"),
    (_any(r"\bi\.?i\.?d\b"), "independence, i.i.d."),
    (_any(r"(?<!conditionally )\bindependent\b(?! of)"), "independence"),
)
_DEFINES_SUBGAUSSIAN = _any(r"\b(?:is|be|called)\b[^.,;]*\bsub-?gaussian\b[^.,;]*\bif\b")
_OWN_MOMENTS = re.compile(r"(?:e\^\{?|exp ?\()[λst] ?[A-Z][})\]]*[ &]*≤")  # with no mean taken off
# Formulas that later steps of the same argument depend on
PARAMETERS = {
    "tolerance": _any(r"(?<!not )(?<!not an )(\$)[ -]representative\b(?! if| sample if)"),
}


def defined_in(text: str) -> dict[str, str]:
    """The manner that a definition gives. `text` is a sentence with its formulas, and then its displays."""
    if not _DEFINES_SUBGAUSSIAN.search(text):
        return {}
    return {"sub-Gaussians": f"{'centred' if _OWN_MOMENTS.search(text) else 'other'} sub-Gaussians"}


def manners_in(text: str) -> dict[str, str]:
    """By topic. Of two on one topic, the later in `MANNERS` is the cautious one."""
    return {topic: manner for topic, own in MANNERS.items() for manner, pattern in own.items() if pattern.search(text)}
