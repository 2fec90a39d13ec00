"""The English words that shape an argument. With `phrases.py` they are all that another language would need.

The patterns are matched against sentences in which `$` stands for an inline formula, `¤` for a display and `†` for a
reference.
"""

import re


def _any(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


# Structure

# Each kind of environment, by its name or by the title that it prints.
ENVIRONMENTS = {
    "proof": _any(r"\w*proof\w*|pf|prf|sketch|solution\w*|soln?|answer|demonstration"),
    "theorem": _any(
        r"\w*(?:(?:theorem|lemma|proposition|corollary)\w*|(?<!algori)thm)|theo|lem|lemm|prop|cor|coro|claim|clm|fact"
        r"|observation|restatable"
    ),
    "definition": _any(r"\w*definition\w*|defn?|defi|dfn|notation"),
    "assumption": _any(r"assumptions?|assume?|asm|assump|hypothesis|condition|setting"),
    "aside": _any(
        r"\w*(?:example|exercise|problem|remark)(?:_\w+|box)?|ex|exa|exam|exmp|eg|exer|prob|question|rem|rmk|note|conjecture"
        r"|figure|table"
    ),
}
_TITLES = (
    r"theorem|lemma|proposition|corollary|claim|fact|definition|defn|example|exercise|problem|remark|proof|solution"
)
# A title that is typed by hand at the start of a paragraph: "**Lemma 2 (Sauer).**", "Proof:"
TITLE = _any(
    rf"[\s*_>#•-]*({_TITLES})\b(?: of [^.:]{{0,40}}| sketch"
    rf"| idea)?[\s*_]*[\d.]*[\s*_]*(?:\([^()]*\))?[\s*_]*(?:[.:][*_]*|[*_]|$)"
)
SET_UP = _any(
    r"\bset.?up\b|^(?:the |problem )?(?:setting|statement|formulation)$|\bassumptions\b|\bnotation|\bpreliminar"
)
PROOF_OF = _any(r"\bproof of (?:the )?(?:main )?(.*)")
NUMBER = _any(r"\d+(?:\.\d+)*")
_NAME = re.compile(r"\b(?!(?:Theorem|Lemma|Proposition|Corollary|Claim|Inequality|Bound|The|Main)\b)[A-Z][a-z]\w+")
EPONYM = re.compile(rf"{_NAME.pattern}(?:['’]s?\b| (?i:inequality|lemma|theorem))")
CONVERSE = _any(r"\b(?:converse|reverse|necessity|only if|other direction)")
SETS_OUT = _any(  # a sentence of an exercise that asks nothing
    r"\W*(?:\[[^\]]*\]\s*)?(?:let|suppose|assume|consider|define|fix)\b(?!.*(?:\?|\b(?:explain|derive|establish|find"
    r"|compute|determine|check|verify|show|prove|decide|argue|deduce|conclude|why|what|whether)\b))"
)
SOLUTION = _any(r"solution|soln?\b|answer")
EXERCISE = _any(r"\w*(?:exercise|problem|question)|ex(?:er)?\b|prob\b")
SAME_HYPOTHESES = _any(
    r"\b(?:under|with|in|assume) the (?:same )?(?:assumptions|conditions|hypotheses|setting) (?:of|as in|in) "
    r"(?:the (?:previous |preceding |above |last )?)?(lemma|theorem|proposition|corollary|(?=†)) ?"
)
WITH_A_CHANGE = _any(r"\b(?:except|but|without|instead|replac\w+|save|apart|not|other than)\b")
COROLLARY, LEMMAS = "c", ("l", "p", "f", "")  # as `called` gives them


def called(title: str) -> str:
    """The same for "Theorem" and "thm"."""
    return "" if title.lower().startswith("cl") else title[:1].lower()


def names_in(heading: str) -> set[str]:
    """The Hoeffding of "Hoeffding's inequality"."""
    return set(_NAME.findall(heading))


PROOF_BEGINS = _any(r"\W*(?:to (?:prove|see|show) (?:this|it|the)\b|we (?:now |will )?prove (?:this|it|the)\b)")
END_OF_PROOF = _any(r"[□∎■◻]|\bq\.?e\.?d\b|\b(?:concludes|completes|finishes|ends) the proof")
LAW = _any(r"[\s\\]*(?:rademacher|gaussian|normal|bernoulli|uniform|poisson|exponential|laplace|sub-)")
ABBREVIATION = _any(
    r"\b(?:i\.i\.d|s\.t|i\.e|e\.g|w\.p|w\.h\.p|a\.s|a\.e|r\.v|w\.r\.t|w\.l\.o\.g|cf|vs|resp|eqn?s?|eq|thm|lem"
    r"|def|fig|sec|al)$"
)

# What a sentence does with the formulas after each word. The first that fits at a place counts.

CUES = re.compile(
    r"""\b(?:
    (?P<goal>(?:want\w*|wish\w*|would\ like|like\ to|requir\w+|need(?:s|ed)?|suffic(?:es?|ient)|enough(?=\ to)
        |ensur(?:e|ing)|look(?:ing)?\ for|seek|goal|aim
        |demand|remains?\ to|hope|whether|iff|if\ and\ only\ if|equivalent(?:ly)?\ to|exactly\ when
        |(?<!using\ the\ )(?<!by\ the\ )(?<!from\ the\ )constraint
        |subject\ to|are\ equivalent
        |to\ zero|equat(?:e|ing)|balanc(?:e|ing)|solv(?:e|ing)(?=[\s:]*[$¤]
        |\ the))(?!\ the\ following\ (?:lemma|result|fact))
      |(?:(?<!used\ )to|will|shall|must|now|next|first|we|us)
        \ (?:show|prove|verify|establish|guarantee|claim)(?=\ that|[\s:]*[$¤])
      |(?<![\w,]\ )(?:(?<!to\ )(?:show|prove|verify)|(?<!\$\ )to\ (?:see|check))\ that)
    |(?P<some>for\ (?:some|an?\ (?:suitable|certain|appropriate|absolute|universal|numerical))
        |there\ (?:exists?|is|are|must\ be)|exists?)
    |(?P<all>(?:for|over|at)\ (?:all|any|every|each|arbitrary)|given\ any)
    |(?P<choose>(?:if|when)\ we\ (?:now\ )?(?:set|take|choose|pick|let|put|select|use)
        |set(?=(?:\ [a-z]+){0,3}[\s:]*[$¤])|setting|put|putting
        |choose|choosing|take(?!\ (?:the|a|an|values?)\b)|taking(?!\ (?:the|expect|log|values?)\w*)|pick
        |picking|select\w*|letting
        |plugging(?:\ in)?|substituting(?:\ in)?)
    |(?P<define>let(?!\ us|'s|’s)|fix|(?:re-?)?defin(?:e[sd]?|ing)|denot(?:e[sd]?|ing)(?!\ the)|write(?=\ (?:\w+\ )?\$)
        |writing|abbreviate|initiali[sz](?:es?|ing)
        |(?:inputs?|parameters?)(?=\ ?:)|consider|recall|draw|given(?=\ (?:an?|\$|the))|(?:is|are|be)\ given\ by)
    |(?P<where>where(?!\ (?:we|the\ (?:first|second|third|last|final|next)|in|†))|here|such\ that|s\.t
        |(?<!us\ )with(?!\ (?:this|that|these|the\ (?:above|previous|proof|last)|eq\w*|lemma|theorem)\b|\ \(?†)
        |satisfying|in\ which)
    |(?P<suppose>suppos(?:e|ing)|assum(?:e|ing)|throughout(?=,\ \$)|wlog|w\.l\.o\.g|without\ loss\ of\ generality
        |(?<![\w,$]\ )on\ the\ (?:\w+\ )?event)
    |(?P<if>(?<!even\ )if|when|whenever|provided|once|as\ (?:long|soon)\ as|(?:in\ )?(?:the\ )?case
        |on\ the\ (?:\w+\ )?event|conditioned\ on|(?<![\w,$]\ )(?:up)?on\ an?(?=(?:\ \w+){1,2}(?:,|\ we\b)))
    |(?P<otherwise>otherwise(?!\ (?:stated|noted|specified))|(?<!\w\ )else)
    |(?P<for>for(?=(?:\ an?)?(?:\ [a-z]+){0,2}\ \$))
    |(?P<because>since|because|as(?=\ \$)|using|use[ds]?|by|due\ to|in\ view\ of|thanks\ to|noting|from|the\ fact\ that)
    |(?P<then>then|hence|thus|therefore|so(?!\ that)|consequently|impl(?:y|ies|ying)|gives?|giving|yield(?:s
        |ing)?|follows?
        |(?:we|one|you)\ (?:(?!need|want|wish|hope|aim|like)\w+\ ){0,2}?
            (?:ha(?:ve|s)|gets?|obtains?|sees?|finds?|conclude|deduce|know|arrive)
        |note|notice|observe|(?:(?<=that\ )|(?<=which\ )|(?<=this\ ))ensures|in\ particular(?=,?\ \$)
        |(?:it\ can\ be|is\ easy\ to|used\ to)\ (?:seen?|shown?|check(?:ed)?|verif\w+)\ that
        |(?:we|one)\ can\ (?:compute|calculate)
        |clearly|shows|we\ (?:showed|proved|saw)|proves|means|leads?|satisfies|holds\ that|becomes|tells\ us
        |(?:says|states)\ that)
    |(?P<deny>not|never|cannot|unless|neither|nor|no\ longer|fails?|violat\w+|instead\ of|rather\ than|even\ if
        |(?:probability|chance|event)\ (?:that|of)|event(?=\ \$))
    )\b|(?P<stop>;)|(?P<open>\()|(?P<close>\))""",
    re.IGNORECASE | re.VERBOSE,
)
# A formula right after or before these words is not said to hold, or only under a condition that comes later.
_DENIAL = (
    r"(?:\bnot|cannot|never|n't|without|no longer|instead of|rather than|avoid)"
    r" (?:\w+ ){0,2}?(?:assum\w+|suppos\w+|requir\w+|follows?|conclude"
    r"|impl\w+|have|holds?|mean|say|expect|claim|guarantee|the case)(?: in general)?(?: that)?"
)
DENIED_AFTER = _any(rf"{_DENIAL}(?: (?!and\b|but\b|so\b|then\b|we\b)[a-z-]+){{0,3}}[\s:]*(?:\$,? (?:and |or )?)*$")
WITHHELD_AFTER = _any(
    rf"(?:{_DENIAL}|\bthe (?:\w+ )?(?:probability|chance) that|(?<!on )\b(?:the|an?) (?:\w+ )?event(?: that| where)?"
    r"|\b(?:until|except (?:when|if|where)|either|ideally(?:,? \w+){0,3})"
    r"|(?:\bsuch as|[(,] ?e\.g\.?|\(for (?:example|instance)|\b(?:typically|usually|(?:common|typical) choice is)),?"
    r"|\bwould (?:have|get|give)|\b(?:equality|tight)(?: holds)?(?: only)? (?:for|at|in the case)"
    r"|\b(?:up to|ignoring|neglecting) [a-z -]*(?:constant|factor|order term)s?,(?: we (?:have|get))?"
    r"|\b(?:no|(?:set|class|family|collection|number) of(?: all| those)?) (?:\w+ )?\$"
    r" (?:with|such that|satisf\w+|for which))[\s:]*$"
)
FAILS = _any(r" (?:(?:does|do|need|may|might|can) ?not (?:\w+ )?hold|fails?\b|is (?:violated|not satisfied))")
WITHHELD_BEFORE = _any(
    rf"{FAILS.pattern}|(?: holds)? (?:in (?:expectation|distribution|law)\b|on average"
    r"|up to [a-z -]*(?:constant|factor|order term))| holds only\b"
)
IMPLIES = _any(r" implies\b")
CONDITION_FOLLOWS = _any(
    r" (?:only )?(?:if|when|whenever|provided|unless|as long as)\b(?! we\b)"
    r"|, *(?:(?:if|when|provided) \$|otherwise)[ ,.;]*$"
)
ALTERNATIVE = _any(r",? or (?:else |that )?")
EITHER = _any(r"\beither\b")
ANNOUNCES = _any(r"\bfollowing(?: \w+)?\.\s*$")
TO_BE_SHOWN = _any(r"\b(?:will|shall|must|to) (?:now |first )?(?:show|prove|establish|verify)(?: that)?[\s:]*$")
FOR_NOW = _any(
    r"\b(?:for (?:now|the moment|simplicity|instance|a moment)|in this (?:sub)?section"
    r"|(?<!; )here|example|special|case|w\.?l\.?o\.?g"
    r"|without loss|first|round|step \$|iteration|some|time \$|contradiction)\b"
)
EXAMPLE = _any(r"\W*(?:for (?:example|instance)|as an example|e\.g)")
# What such a sentence says ends with it, and with those that draw a consequence.
IN_PASSING = _any(rf"{EXAMPLE.pattern}|\W*(?:under (?:the (?:null|alternative)|\$)|approximately,|roughly,)")
# After these words the text goes on with the other case.
DISPOSED = _any(
    r"\b(?:we(?: are|'re| would be) done|nothing (?:left )?to (?:prove|show)|(?:is|holds) (?:trivial|vacuous))[^$¤]*$"
)
REFUTES = _any(r"\bcontradict(?:s|ing)\b|\ban? (?:contradiction|absurdity)")
NOT_SO = _any(r"(?:\bnot|cannot|never) (?:have|be that|be the case that|be) $")
OTHERWISE = _any(r"\botherwise\b(?! (?:stated|noted|specified))|\b(?:assume|suppose|if) not\b|\bopposite case\b")
FIRST_CASE = _any(r"\W*(?:first,? (?:suppose|assume|consider)|(?:suppose|assume|consider),? first)\b")
# Words that confine a letter to some of its values, in a way that no formula says.
NARROWING = _any(
    r"\b(?:even|odd|large|small|best|worst|optim\w+|m(?:in|ax)imi[sz]er|bad|good|other|such|this|that|last|final|first"
    r"|particular|feasible|consistent|mistake|wrong|misclassified|suboptimal|support|stopping|for most|many"
    r"|fixed point|stops at(?: a)?|returns|outputs)(?: (?!each|every|all|any|for)\w+)? $"
)
NARROWED = _any(
    r" (?:(?:in|on|inside|outside|near) (?:the|an?|some)\b(?! domain)|(?:with|where|(?:in|for) which) [a-z])"
    r"| (?:(?:small|large) enough|sufficiently|odd|even(?! if| when| though)|close to)\b"
    r"|,? (?:except (?:for )?(?:the|one|finitely|\$)|other than)"
)
PICKED = _any(r" (?:with|such that|satisfying|where|for which) \$")
AS_RANGE = _any(r"\$,? \$ ?(?:[.;]|$)")  # "$a_t ≤ 1$, $t ≥ 2$."
INDEFINITE = _any(r"\b(?:an?|each|every|any) \w+ $")
# Such a sentence is about some values of an index, whether it supposes, defines or claims.
SOME_OF_THEM = _any(
    r"\bfor (?:at least one|(?:one|some|half|most) of|all but)\b|\binfinitely often|\$ eventually"
    r"|\bfor (?:all |any )?(?:two )?(?:distinct|different) (?:\w+ )?\$|\boff.diagonal"
    r"|\bthe (?:first|last) (?:time|round) (?:\$ )?(?:that|such that|when|with|(?:at|in|for) which) \$"
    r"|\b(?:the|those|(?:the set|number|fraction) of) (?:rounds|times|indices|terms|points|examples|arms|experts)"
    r" (?:\$ )?(?:with|where|such that|(?:in|for|on) which) \$"
)
ONE_OF_THEM = _any(
    rf"{SOME_OF_THEM.pattern}|\bat least one\b|\bone of the|\bfor some\b|∃"
    r"|\b(?:on|at|after|for) (?:each|every|a) (?:mistake|misclassified)|\b(?:each|every) time (?:the|we|an?)\b"
)
ALL_REAL = _any(r"\b(?:all|any|every|each|arbitrary) reals?(?: numbers?)? ?(?:\$(?:,| and|, and) )*$")
TOSSED = _any(
    r"(?P<first>(?:with probability|w\.p\.) \$)[\s,:]*(?:(?:we )?(?:set|put|take|choose|pick|let|update|play)s? )?\$"
    r"|\$(?=,? (?:with probability|w\.p\.) \$)"
)
OF_OTHERS_WORK = _any(
    r"\b(?:some|many|most|other|several|earlier|previous|prior) (?:authors|(?:text)?books|texts|papers|people|sources"
    r"|references|works?|analyses)(?: \w+)? (?:assum|suppos|requir|defin|set|tak|us|writ|prefer|restrict|consider)"
)
# The formula goes on in the prose.
GOES_ON = _any(r"\W*(?:mod(?:ulo)?|plus|minus|times|divided by|multiplied by|thousand|[mb]illion|per ?cent)\b")
CUT_AFTER = _any(rf" ?(?:[+/] ?[$\d]|%)| - \$|[kmb]\b|(?= \(?[a-z]){GOES_ON.pattern}")
CUT_BEFORE = _any(r"(?:[$\d] ?[+/] ?|\$ - |\d|(?<![\w$-])-|\b(?:log|ln|exp|min|max|rank|det|dim|tr|Pr|Var|VCdim) ?)$")
AT_ONCE = _any(r"simultaneous|uniformly (?:over|for|in)")
# "Set" and "setting" are verbs only after these words.
SETTING = _any(r"set(?:ting)?")
BEFORE_VERB = _any(
    r"(?:^|[,;:(\]]|\b(?:by|and|then|we|now|can|may|upon|after|us|to|so|where|thus|hence|just|simply))\s*$"
)
IMPLYING = _any(r"impl\w+|gives?|yields?|shows|means|satisfies")
NEW_SUBJECT = _any(r"and \$ is ")
BETWEEN_QUANTIFIED = _any(
    r"[\s,]*(?:and|with|such that|s\.t\.|satisfying|where)?(?:\s+(?!we|th|it|is|are|one|let)[a-z-]+){0,3}\s*"
)
CONCLUDING = _any(r"then|hence|thus|therefore|gives|yields|since")
PREDICATE = _any(r"\b(?:is|are|be|has|holds?)\b")
GOAL_EXPLAINED = _any(r"since|because|where|here|defin(?:ed|ing)|(?:is|are) given by")
OF_THE_GOAL = _any(r"\b(?:then|this|it|impl\w+|gives|yields|would|will|must)\b")  # "since this implies ..."
EQUATING = _any(r"\b(?:to zero|equat(?:e|ing)|balanc(?:e|ing))\b")  # a goal that the next lines solve
SETS_EQUAL = _any(r"\b(?:set|setting|put|putting|equat(?:e|ing)|balanc(?:e|ing))\b")
GOAL_ENDS = _any(
    r",\s*(?:we|note|observe|notice|so|it follows|which|let|define|choose|pick|and (?:we (?:get|obtain)|note))\b"
)
# A display right after these words is a condition or a definition.
OPENING = _any(
    r"\b(?:if|let|set|setting|put|suppose|supposing|assume|assuming|choose|choosing|take|taking|pick|picking"
    r"|fix|define|where|when"
    r"|whenever|provided|unless|once|long as|soon as|such that|s\.t\.|satisfying|denote|for|with|condition"
    r"|defined (?:as|by|to be)"
    r"|(?:choose|pick|take|set|select)\b[^,.]*\bso that)"
    r"(?:\s+(?:that|now|also|further|we|us|all|any|every|have|moreover|in addition))*[\s:,]*$"
)
ASSERTION = _any(r"\b(?:by|is|are|equals?|gives|then|hence|thus|therefore)\b")
# A sentence that goes on from the one before it, and one that gives reasons for the display before it.
CONSEQUENCE = _any(
    r"\W*(?:then|hence|thus|therefore|so|consequently|this|it follows|in (?:this|that) case|we (?:then|thus)"
    r"|in particular|(?:by )?(?:summing|telescoping|rearranging|dividing|multiplying|iterating|unrolling))\b"
)
IN_ADDITION = _any(
    r"\W*(?:if,? (?:in addition|additionally|moreover|further(?:more)?|also)\b|(?:and )?in turn,? if\b"
    r"|if \$ (?:is|are) (?:also|in addition|moreover|additionally)\b)"
)
EXPLANATION = _any(
    r"\W*(?:here|where|(?:in |for )?the (?:first|second|third|fourth|last|final"
    r"|penultimate) (?:\w+ )?(?:in)?(?:equality|equation|line|step)"
    r"|the (?:second|third|last) (?:one )?(?:is|holds|follows|uses)|† (?:holds|follows|is)"
    r"|(?:this|which|the (?:above |latter )?(?:in)?equality(?: above)?) (?:is|holds|follows|is true)"
    r" (?:because|since|from|by|as|due)"
    r"|(?:to (?:get|obtain) this|(?:in|for) (?:this|the) (?:step|(?:in)?equality)),? we (?:have )?used?\b"
    r"|(?:note that |above,? |in the above,? )?we (?:have )?(?:also )?used\b(?! to)"
    r"|(?:(?:in |for )?(?:step|inequality|equality|line) )?\(?(?:[a-e1-9]|i+)\)?,? (?:uses|we use|holds|follows|is by))"
)
LAST_CONDITION = _any(r"and ¤[\s,]*then\b")
AFTER_DISPLAY = _any(r"¤,? ?assuming$")  # a condition of that display alone
AFTERTHOUGHT = _any(r"[\s,;]*(?:where|here|\(?recall(?:ing)?)\b(?:(?!\b(?:now|next|then|so|hence|thus)\b)[^;])*")
NEW_CASE = _any(
    r"\W*(?:case(?![a-z])|otherwise|else\b|conversely|on the other hand"
    r"|(?:now|next|finally),? (?:suppose|assume|if|consider)"
    r"|(?:suppose|assume|if),? (?:now|next|instead|finally|on the)|(?:for|in) the (?:\w+ )?(?:case|direction)"
    r"|(?:base|induct\w+) (?:case|step))"
)
AFTER_CASES = _any(
    r"\bin (?:both|either|all|any|each|every) (?:of the \w+ |\w+ )?cases?\b|\b(?:both|two|three"
    r"|the|these) cases\b|\bin general\b|\bmore generally\b|\beither way\b|\bfor (?:an? )?general\b|\bgeneral case\b"
    r"|\b(?:proves|establishes|settles|shows) the (?:claim|case|result|lemma|theorem|statement)\b|\bundo(?:ing)?\b"
)
SUMMARY = _any(
    r"\W*(?:combining|putting|altogether|all in all|overall|in (?:summary|sum|total|conclusion)|to (?:sum|conclude)"
    r"|finally|we conclude)"
)
# What has been supposed is given up. No word tells which part of it.
RELEASE = _any(
    r"\b(?:remov|drop|relax|lift|abandon|dispens|weaken|g[ai]v\w+ up|do without|no longer requir)\w* "
    r"(?:[\w$-]+ ){0,3}?(?:assum|hypothesis that|condition\b|restriction|requirement|convex|smooth|independen|lipschitz"
    r"|bounded|that \$)|\bno longer (?:assum|suppos)|^\W*without (?:th\w+ )?assumption"
)
VERB = _any(r" (?:is|are) (?:an?|the|also|sub|convex|concave|\$)")
NOUN = _any(
    r"\b(?:the|their) (?:\w+ )?(?:sum|average|mean|function|vector|variable|quantity|loss|risk|choice|rate|size"
    r"|update|rule) (?:is )?$"
)
IS = _any(r"\b(?:is|are|be|equals?) $")
IS_CALLED = _any(r"\b(?:the|its|their) [\w $-]{3,60} (?:is|as|to be)(?: then| simply)?[\s:]*¤")
_THINGS = r"hypothesis|function|classifier|predictor|point|vector|element|member|index|action|arm|expert"
ARBITRARY = _any(rf"\b(?:fix|fixed|any|arbitrary)(?: an?| some)?(?: (?:{_THINGS}))? $")
LET = _any(r"\b(?:let|fix some) $")
UNDESCRIBED = _any(r"\s*(?:[.,;¤]|and\b|(?:such that|with) \$|be (?:fixed|arbitrary)|$)")
EVENT = _any(r"\b(?:define|let|consider|denote|with|by)\b.*\bevents?[\s:]*$")
METHOD = _any(
    r"\b(?:updates?|iterat\w+|rule|algorithm|method|descent|recursion|generated|run\w*|steps?)\b(?![^$¤]*satisf)"
)
DEFINING = _any(r"\W*(?:where|with|let(?:ting)?|defin\w+)\W*$")
GLOSS = _any(r"\W*(?:suppose|assume)\b(?:(?!\bthen\b)[^;¤])*, (?:so|hence|in particular),? ")  # of a hypothesis
ASSUMPTIONS = _any(
    r"\bwe (?:\w+ )?(?:make|impose) the following (?:\w+ )?(?:assumptions?|conditions?)|^\W*assumptions:"
)
ALTERNATIVES = _any(r"\b(?:one|any|some|either|none) of\b|\beither\b|\bcases\b|\bequivalent|\bor the other")
ENDS_IN_OR = _any(r"\bor[\s,:]*$")
THAT_IS = _any(r"\W*(?:that is|i\.e|in other words|formally|specifically|namely)\b")
NEXT_POINT = _any(
    r"\s*(?:also|moreover|furthermore|similarly|likewise),? \$"
    r"\s*(?:[.,]|$|by|since|because|for all)"
)
SUPPOSITION = _any(r"\W*(?:let(?: us|['’]s) )?(?:suppose|assume)\b|\W*let\b(?! us\b|['’]s)")
# "There is an x such that ..." in a theorem is its conclusion, unless it is what is being supposed.
EXISTENCE = _any(
    r"(?:^|\bthen\b|, we\b)(?:(?!\b(?:suppose|assume|if|let|whenever|provided)\b).)*"
    r"\b(?:there (?:exists?|is|are)|finds?|outputs?|returns?|produces?|constructs?)\b"
)
SUPPOSING = _any(r"^\W*(?:(?:now|next),? (?:suppose|assume|if)|(?:suppose|assume) (?:now|next))")
CASE = _any(r"\bcase\b")
IF = _any(r"(?:\s*\[[^\]]*\])?\W*if\b")
CONTRADICTION = _any(
    r"\b(?:(?<!expert is )(?<!algorithm is )(?<!learner is )(?<!prediction is )(?:false|incorrect|wrong)"
    r"(?![ -](?:on|at|positive|negative|predict|label|classif|decision|guess|expert|side|example))|not true|tempting"
    r"|contradict\w*|absurd|impossible|(?:common|frequent) mistake)\w*"
)
DIGRESSION = _any(r"\([^()]{60,}")
PROOF_FOLLOWS = _any(
    r"\b(?:prove|proving|show|see|verify|establish) (?:this|it|why|the (?:claim|lemma|theorem|bound|above))\b|\bproof\b"
    r"|^\W*indeed\b"
)
# The display before these words holds only under a condition, and so does one after these.
RESTRICTION_FOLLOWS = _any(
    r"\W*(?:(?:note|but|however),? (?:that )?)?(?:this|that|it|which)(?: \w+)? (?:only )?"
    r"(?:holds|is (?:only )?(?:true|valid)|applies),? (?:only|(?:if|when|provided|as long as)\b)"
)
ONE_KIND = _any(
    r"\W*for (?!the\b|th[aieo]|an?\b|all\b|any\b|each\b|every\b|example|instance|such|some|our|general|later|future)"
    r"[a-z-]+ [a-z]+,"
)
CITED_RESULT = _any(r"\b(?:lemma|theorem|proposition|corollary|claim)s?\b")
TAG = _any(r"(?<![\w)])\((\d+(?:\.\d+)*[a-z]?|[·⋆]+)\)")
# A sentence that works on the result before it
SEQUEL = _any(
    r"\W*(?:(?:by|now|finally),? )?(?:setting|choosing|taking|picking|plugging|substituting|optimi[sz]ing"
    r"|summing|averaging|telescoping|rearranging|combining|dividing|iterating|unrolling|if we (?:set|choose|take|pick)"
    r"|with \$|hence|thus|therefore|consequently|in particular"
    r"|this (?:\w+ )?(?:gives|implies|yields|shows|means))"
)
PROVES = _any(r"\b(?:prove|proves|proving|show|establish\w*|proof of|extend)\s+(?:\w+\s+)?\(?$")
BACKWARD = _any(r"\b(?:backwards?|downwards?|reverse|descending) induct")
INDUCTION = _any(r"\binduct(?!ive bias)")
HEDGE = _any(
    r"\bfor (?:all |every )?(?:(?:sufficiently |very )?(?:large|small)|\S+ (?:sufficiently )?(?:large|small)|some\b)"
    r"|(?:large|small|big) enough|approx|roughly|heuristic|up to (?:a )?(?:constant|log)|ignor(?:e|ing)|∃"
    r"|\bto (?:first|second|leading) order|neglect|(?:second|higher|lower).order term|absorb|from line to line"
)
CHANCE = _any(
    r"with (?:high |overwhelming )?(?:probability|chance|confidence)(?! (?:one|1)\b)|w\.?h\.?p"
    r"|w\.p\.(?! *1)|on the (?:\w+ )?event|except (?:with|on)|outside (?:an|the) event|probability of at least"
)
CONCENTRATION = _any(
    r"hoeffding|chernoff|bernstein|azuma|mcdiarmid|chebyshev|markov|concentrat|union|\bevent|confidence|\blemma"
    r"|\btheorem|uniform convergence|representative"
)
AT_LEAST = _any(r"(?:with (?:a )?probability|w\.p\.?)(?: of)? ?(?:at least|(?:greater|more|no less) than)? (\$)")
# Properties that steps rest on, and that no formula may have said.
UNSEEN = _any(
    r"\b(?:independen|i\.?i\.?d|uncorrelated|orthogonal|orthonormal|perpendicular|disjoint|exclusive|partition"
    r"|martingale|symmetr"
    r"|centered|centred|zero.mean|mean.zero|unbiased|attain|tight|equality holds|colline|parallel|linear\b"
    r"|affine|unit\b|normali[sz]"
    r"|monoton|increasing|decreasing|optimal|minimi|maximi|binary|indicator|uniform|gaussian|normal\b|bernoulli"
    r"|project)"
)

# Notions that have a standard definition, with the formula that the text calls so.
_CALLED = r"(?P<name>\$) (?:be|is|for|denotes?) (?:its|the|their) "
_RISK = r"(?:(?:true|population) (?:risk|error)|generali[sz]ation error|(?<!empirical )(?<!excess )(?<!Bayes )risk)\b"
_RATE = r"(?:empirical (?:risk|error)|training error|error rate(?= on))\b"
_IID = r"(?:i\.?i\.?d\b|independent and identically)"
STANDARD = (
    ("risk", _any(_CALLED + _RISK)),
    ("risk", _any(rf"\b{_RISK} (?P<name>\$)")),
    ("error rate", _any(_CALLED + _RATE)),
    ("error rate", _any(rf"\b{_RATE} (?P<name>\$)")),
    ("sample", _any(rf"\bsample (?P<name>\$) of \$ {_IID}")),
    ("sample", _any(rf"(?P<name>\$) (?:be |is )?an? (?:training )?(?:sample|set) of \$ {_IID}")),
    ("size", _any(rf"\b(?:sample|set) (?:\$ )?of (?P<name>\$) {_IID}")),
)
CLASSIFICATION = _any(r"\b(?:0.{1,2}1|zero.one) loss|\berror rate|\bmisclassif")

# Beside a row of a display

RESTRICTS = _any(r"\W*(for|if|when|whenever|provided|as long as|assuming|∀)(?![a-z])")
FOR_ALL = _any(r"\W*(?:for (?:all|any|every|each)|∀)")
EXPLAINS = _any(r"\W*(where|with|since|because|as|by|due to|using|use|from|note|recall|s\.t|such that|subject to)\b")
JOINS = _any(r"\W*(and|or|so|hence|thus|therefore|then|i\.e|that is|equivalently)\W*$")
SIGNS = {
    "⇔": _any(r"\W*(holds |is true )?(iff|if and only if|(is )?equivalent to)\W*"),
    "⇒": _any(r"\W*(which )?implies( that)?\W*"),
    "∨": _any(r"\W*or\W*"),
    "∧": _any(r"\W*and\W*"),
}
# Beside a row: it is one of several branches; it is about some values of its letters.
BRANCH = _any(r"\W*(?:otherwise|else|(?:in )?case)\b")
FOR_SOME = _any(r"\bfor (?!all\b|any\b|every\b|each\b)[a-z]{3}|enough|\bsufficiently|\bexcept\b")
SPELT_OUT = _any(r"[a-z]{5}")  # a word that is typed as mathematics
LABEL = _any(r"\((?:[ivx]+|[a-h]|\d|[·⋆†*]+)\)|(?:term|part) ?\(?(?:[ivx]+|[a-h]|\d)\)?")  # of a term under a brace
HYPOTHESIS = _any(r"&?H_[01a]&?:")  # of a test
PROBLEM = _any(r"(min|max)(?:imi[sz]e)?")
THEREFORE, BECAUSE, WHERE = "therefore", "because", "where"
WANTED_SIGN = _any(r"[!?]|want|set|need")
ASIDE = _any(r"\b(since|because|using|by|as|for|with|of|from|and)\W*$")

# What is said of a name

DESCRIBING = (
    r"positive|non-?negative|negative|real(?:-valued)?|natural|whole|integers?|numbers?|constants?|scalars?"
    r"|vectors?|matri(?:x|ces)"
    r"|finite|closed|compact|convex|concave|strongly|strictly|smooth|differentiable|lipschitz|continuous"
    r"|measurable|bounded|loss|\$"
    r"|functions?|sets?|class(?:es)?|family|hypothesis|distributions?|probability|measures?|laws?|events?"
    r"|random|variables?|r\.v\.'?s?"
    r"|fixed|deterministic|independent|i\.?i\.?d\.?|rademacher|signs?|sub-?gaussian|mean|zero|cent(?:e?red)"
    r"|unit|sequence|reals"
)
# These are understood of some things only.
_AT_TIMES = r"(?:non-?)?(?:in|de)creasing|symmetric|(?:semi-?)?definite|standard|gaussian|bernoulli"
BEFORE_NAME = _any(
    rf"(?:(?<![\w$])(?:{DESCRIBING}|{_AT_TIMES})"
    r"(?:(?<!\$)[\s,]+|-|(?<=\$)\s*(?=strongly|lipschitz|smooth|sub)))+(?<!, )(?<!,)$"
)
MORE_NAMES = _any(r"(?:\s*,\s*(?:and\s+)?|\s+and\s+)\$")
EARLIER_NAME = _any(r"\$(?:\s*,\s*(?:and\s+)?|\s+and\s+)$")
PLURAL = _any(r"s\s*$")
PREPOSITION = _any(r"\b(?:of|under) $")
OBJECT = _any(r"\b(?:of|on|in|over|from|to|at|by|under|mean|variance|size|proxy|parameter|m(?:in|ax)imi\w+) $")
AFTER_NAME = _any(
    r"(?:'s)?,?\s*(?:which\s+|to\s+)?(?:be|is|are|denotes?|(?=ha(?:s|ve)\b|with\b|minimi|maximi|takes?\b|lies?\b|an?\s|their\b|independent|i\.?i\.?d|drawn|sampled|follows?\s+(?!from|by|that)))\s*"
)
RANGE_ASIDE = _any(r",? \(?for (?:all |each |every )?\$(?: and \$)?\)?(?=,? (?:be|are)\b|, is\b)")
AFTER_ASIDE = _any(r"with (?:(?!that|which|who)[\w$-]+ ){1,8}?(?P<verb>is|are|be) ")
END_OF_DESCRIPTION = _any(
    rf"[;:¤]|\.(?:\s*$|(?!{LAW.pattern})\s+(?-i:[A-Z]))"
    r"|\b(?:then|such that|if|where|for|since|because|we|let|so|hence|thus"
    r"|suppose|assume|but)\b"
    r"|(?:,|\band)\s+(?:that\s+)?\$(?!\s*-|\s*(?:strongly|lipschitz|smooth|sub))"
)
END_OF_NOUN = _any(
    r"\b(?:(?<!sequence )(?<!pair )(?<!copies )of|on|in|with|from|over|that|which|to|under|whose|at|between|by)\b"
)
_DEPENDENT = (
    r"(?:\bpair|[\w$]-)wise indep|\bwithout replacement|\bconditionally\b"
    r"|(?<!\ba )\b(?:given|condition(?:ed|al) on) (?:\$|the\b)"
)
NEGATION = _any(
    r"\b(?:not|no|never|neither|nor|or)\b|\bnon(?!-?(?:negative|decreasing|increasing))|\b(?:log|quasi|exp|pseudo)-(?!likel)"
    r"|\bpairwise|conditionally"
    r"|\b(?:locally|weakly|possibly|piecewise|unnormali[sz]ed|approximately|nearly|almost(?! sure))\b"
)
# What is said with these words is less than the plain property.
WEAKENED = _any(
    rf"{_DEPENDENT}|\b(?:asymptotically|in the limit|truncated|clipped|in expectation|on average|separately"
    r"|geodesically|relative(?:ly| to)|restricted|star.convex|one.point|coordinate.?wise (?=\$|smooth|lip|conv)"
    r"|when|whenever|provided|as long as|in \$,? (?:and|but) (?:convex|concave)"
    r"|near \$|in (?:each|every) (?:coordinate|argument|variable)"
    r"|(?:respect to|in|under) the (?!euclid|same)[a-z]+ (?:norm|distance|metric)"
    r"|with (?:high probability|probability (?!(?:one|1)\b)(?=\$|at least|\d)))"
)
DEPENDENT = _any(rf"{_DEPENDENT}|\bmartingale")
FEW_AT_A_TIME = _any(r"(?:\bpair|[\w$]-)wise indep")
# It opens the sentence, and all that follows is said of a conditional law.
CONDITIONED = _any(
    r"\W*(?:given|condition(?:ed|al|ally|ing) on) (?:\$(?: and \$)?|the \w+),(?!.*\b(?:let|define|draw)\b)"
)
FOR = _any(r"for (?:all |every |any )?\$")
# The name before these words is not the usual thing of its kind.
UNUSUAL = _any(
    r" (?:(?:need|may|might|does|do) not|is not necessarily|(?:may|can|might) be negative"
    r"|(?:is|are|lies?) (?:not in|outside)|(?:be|is) (?:a )?non-?con|(?:be|is|denotes?) the set of)"
)
MODULUS = _any(r"[\s-]*(?:strongly|lipschitz|smooth)")
WITH_MODULUS = _any(r"(?:convex|lipschitz|smooth)(?: \w+)?,? with (?:\w+ ){0,2}(?:parameter|constant|modulus) $")
DENIAL = _any(r"\b(?:not|never|no|without|lack\w*|conditionally)\b")
SINGULAR = _any(r"\bis\s*$")
BETWEEN = _any(r"\bbetween \$ $")
MARKOV = _any(r"\bmarkov")
ELIDED = _any(r"(?<=and \$) (?=the )|(?<=, \$) (?=the )")  # "let n be the size, and d the dimension"
BIASED = _any(r"\bbias")
# What follows is said of something else: "the maximum of centred variables".
OF_ANOTHER = _any(
    r"(?<!sequence )(?<!pair )(?<!copies )(?<!collection )(?<!sample )(?<!family )(?<!independent )\bof\b"
    r"|\bwhose (?!values)|\bplus\b"
)
PROPERTY = _any(r" (?:is|are|be) (?!the\b|their|its|defined|given|called|as\b)(?:i\.i\.d\.|(?! with )[^,.;:$¤])*")
PHRASE = _any(r" (?!and\b|we\b)[a-z][^,.;:$¤]*")
SO = _any(r", so ¤")
OF_OTHERS = _any(r"(?<=independent)(?<! and independent) of (?:the \w+ )?\$")  # and not of each other
BE_A = _any(r" be (?:an?|the|i\.?i\.?d|independent)\b")
AFRESH = _any(r" be (?:any|an arbitrary|arbitrary|a general|another|a different|a new)\b")
# A sentence of these words alone says nothing of a name that the facts do not carry.
UNDERSTOOD = _any(
    rf"\[[^\]]*\]|\b(?:{DESCRIBING}|an?|the|any|all|each|every|arbitrary|two|given|let|fix|consider|be|is|are|has|have"
    r"|suppose|assume|define|denote|if|then|hence|thus|therefore|so|we|it|that|such|where|with|for|and|in|of|on|to|by"
    r"|follows?|following|holds?|get|obtain|satisf\w+|inequality|identity|bound|variance|now|also|moreover"
    r"|classifiers?|predictors?|hypotheses|points?|samples?|examples?|parameters?|estimators?|algorithms?|drawn|from"
    r"|its|their|average|sum|empirical|true|risk|error|rate|size|write)(?!\w)"
)
