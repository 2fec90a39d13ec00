"""Terms as LaTeX, each time in another of the styles that people use. It shares nothing with the reader."""

from pacsym.terms.printing import show
from pacsym.terms.term import subterms
from pacsym.terms.typing import type_of

# How tightly a text holds together. An OPEN one ends in an operator, which would take in a factor that followed.
SUM, OPEN, PRODUCT, FACTOR, ATOM = range(5)
_BRACKETS = ("(#)", "(#)", r"\left(#\right)", r"\bigl(#\bigr)", r"\left[ # \right]", r"\Big\{#\Big\}")
_NAMES = {
    "lambda": (r"\lambda", "λ"), "a_hat": (r"\hat a", r"\widehat{a}"), "b'": ("b'", r"b^{\prime}"),
    "c_star": ("c^*", r"c^{\star}", r"c^\ast"), "ell": (r"\ell",),
}  # fmt: skip
_SIGNS = {
    "<": ("<",), ">": (">", r"\gt"), "<=": (r"\le", r"\leq", r"\leqslant", "≤"), ">=": (r"\ge", r"\geq"),
    "!=": (r"\neq", r"\ne", r"\not="), "and": (r"\wedge", r"\text{ and }"), "or": (r"\lor", r"\text{ or }"),
}  # fmt: skip
_CLOSED = {
    "sqrt": (r"\sqrt{#}",),
    "abs": (r"\left|#\right|", r"\lvert #\rvert", r"\bigl|#\bigr|", "|#|"),
    "floor": (r"\lfloor #\rfloor", r"\left\lfloor #\right\rfloor"),
    "max": (r"\max(#, #)", r"\max\{#,\ #\}", r"\max\left\{#, #\right\}"),
    "min": (r"\min(#,#)", r"\min\{#, #\}"),
    "binomial": (r"\binom{#}{#}", r"{# \choose #}", r"\dbinom{#}{#}"),
    "indicator": (r"\mathbf{1}[#]", r"\mathbb{I}\{#\}", r"\mathbbm{1}_{\{#\}}", r"1\{#\}", r"\mathbb{1}(#)"),
    "norm": (r"\|#\|", r"\left\|#\right\|_2", r"\lVert #\rVert", "||#||"),
    "norm_one": (r"\|#\|_1", r"\left\lVert #\right\rVert_{1}"),
    "norm_inf": (r"\|#\|_\infty",),
    "P": (r"\Pr[#]", r"\mathbb{P}(#)", r"P\left(#\right)", r"\mathbf{Pr}\{#\}", r"\operatorname{Prob}(#)"),
    "Var": (r"\mathrm{Var}(#)", r"\operatorname{Var}[#]", r"\text{Var}\left(#\right)"),
}
_BIG = {
    "sum": (r"\sum", r"\sum\limits", r"\displaystyle\sum"), "prod": (r"\prod",), "max_over": (r"\max",),
    "min_over": (r"\min", r"\min\limits"), "sup": (r"\sup", r"\max"), "inf_over": (r"\inf", r"\min"),
    "mean_over": (r"\mathbb{E}", r"\mathop{\mathbb{E}}", r"\mathbf{E}", "E"),
}  # fmt: skip
_DRESS = (r"\textcolor{red}{#}", r"{\color{blue} #}", r"\underbrace{#}_{\geq 0}", r"\boxed{#}", r"{\textstyle #}")


def filled(template, *texts):
    pieces = template.split("#")
    return "".join(piece + text for piece, text in zip(pieces, (*texts, ""), strict=True))


class Typesetter:
    def __init__(self, pick):
        self.pick, self.bold = pick, pick.choice(("#", r"\mathbf{#}", r"\boldsymbol{#}"))

    def one_of(self, *styles):
        return self.pick.choice(styles)

    def text(self, term, level=SUM):
        text, own = self.set(term)
        if own >= FACTOR > level and self.pick.random() < 0.04:
            text = filled(self.one_of(*_DRESS), text)
        return text if own >= level else filled(self.one_of(*_BRACKETS), text)

    def set(self, term):
        op, args = term.op, term.args
        if op == "num":
            return show(term), ATOM
        if op == "var":
            name = self.one_of(*_NAMES.get(term.name, (term.name,)))
            return (
                filled(self.bold, name) if term.name in "uvw" else name
            ), FACTOR if "'" in term.name or "^" in name else ATOM
        if op in _SIGNS:
            sides = (self.text(arg, OPEN if arg.op in ("and", "or") else SUM) for arg in args)
            return f" {self.one_of(*_SIGNS[op])} ".join(sides), SUM
        if op in _CLOSED:
            return self.closed(op, [self.text(arg) for arg in args])
        if op in _BIG:
            return self.big(term)
        name = {"+": "plus", "-": "minus", "*": "times", "scale": "times", "/": "over", "^": "power"}.get(op, op)
        return getattr(self, f"_{name}")(*args)

    def closed(self, op, texts):
        style = self.one_of(*_CLOSED[op])
        style = _CLOSED[op][0] if style[0] == "|" and "|" in texts[0] else style
        return filled(style, *texts), FACTOR if op in ("P", "Var", "indicator", "norm_one", "norm_inf") else ATOM

    def _plus(self, left, right):
        return f"{self.text(left)} + {self.text(right, OPEN)}", SUM

    def _minus(self, left, right):
        return f"{self.text(left)}{self.one_of('-', ' - ', ' − ')}{self.text(right, OPEN)}", SUM

    def _neg(self, inner):
        return f"-{self.text(inner, OPEN)}", SUM

    def _times(self, left, right):
        first, (second, level) = self.text(left, PRODUCT), self.set(right)
        if level == SUM:
            second, level = filled(self.one_of(*_BRACKETS), second), PRODUCT
        joints = (r" \cdot ", r"\times ", *(() if second[0].isdigit() else (" ", " ", r"\, ")))
        return first + self.one_of(*joints) + second, min(level, PRODUCT)

    def _over(self, top, bottom):
        if self.pick.random() < 0.3:
            return f"{self.text(top, PRODUCT)}/{self.text(bottom, FACTOR)}", OPEN
        style = self.one_of(r"\frac{#}{#}", r"\frac{#}{#}", r"\tfrac{#}{#}", r"{# \over #}")
        return filled(style, self.text(top), self.text(bottom)), FACTOR

    def script(self, text):
        return text + " " if len(text) == 1 and self.pick.random() < 0.6 else "{" + text + "}"

    def _power(self, base, exponent):
        return f"{self.text(base, ATOM)}^{self.script(self.text(exponent))}", FACTOR

    def _factorial(self, inner):
        return f"{self.text(inner, ATOM)}!", FACTOR

    def _exp(self, inner):
        return filled(
            self.one_of("e^{#}", r"\mathrm{e}^{#}", r"\exp(#)", r"\exp\left\{#\right\}"), self.text(inner)
        ), FACTOR

    def _log(self, inner, name=None):
        name, (text, level) = name or self.one_of(r"\log", r"\ln"), self.set(inner)
        if level >= FACTOR and text[0] not in "({" and inner.op != "^" and self.pick.random() < 0.5:
            return f"{name} {text}", OPEN
        return filled(name + self.one_of("(#)", r"\left(#\right)"), text), FACTOR

    def _log2(self, inner):
        return self._log(inner, self.one_of(r"\log_2", r"\log_{2}"))

    def _apply(self, function, *args):
        name, texts = self.set(function)[0], [self.text(arg) for arg in args]
        if function.sort.args[0].value == "int":
            return f"{name}_{self.script(','.join(texts))}", ATOM
        return name + filled(self.one_of("(#)", r"\left(#\right)"), *texts), ATOM

    def _dot(self, left, right):
        if self.pick.random() < 0.5:
            style = self.one_of(r"\langle #, #\rangle", r"\left<#,#\right>", r"\left\langle #, # \right\rangle")
            return filled(style, self.text(left), self.text(right)), ATOM
        mark = self.one_of(r"^\top ", r"^{\mathsf T}", r"^\intercal ")
        return self.text(left, ATOM) + mark + self.text(right, ATOM), OPEN

    def _E(self, body):
        name, (text, level) = self.one_of(*_BIG["mean_over"]), self.set(body)
        if level >= PRODUCT and text[0] in "XY" and "E" not in text and self.pick.random() < 0.5 and "P" not in text:
            return f"{name} {text}", OPEN if "ar" not in text else SUM
        return name + filled(self.one_of("[#]", r"\left[#\right]"), text), FACTOR

    def _chance_over(self, variable, law, body):
        name = self.one_of(r"\Pr", r"\mathbb{P}")
        return rf"{name}_{{{variable.name} \sim {law.name}}}[{self.text(body)}]", FACTOR

    def limits(self, variable, domain):
        name = variable.name
        if domain.op == "var":
            sign = r"\sim" if type_of(domain).value == "law" else r"\in"
            return f"_{{{name} {sign} {domain.name}}}"
        if domain.op == "filter":
            low, high = map(self.text, domain.domain.args)
            styles = (rf"_{{{name}=#, #}}^{{{high}}}", rf"_{{\substack{{# \le {name} \le {high} \\ #}}}}")
            return filled(self.one_of(*styles), low, self.text(domain.body))
        low, high = map(self.text, domain.args)
        styles = [
            f"_{{{name}={low}}}^{self.script(high)}",
            f"^{{{high}}}_{{{name} = {low}}}",
            rf"_{{{low} \le {name} \leq {high}}}",
            rf"_{{{name} \in \{{{low}, \ldots, {high}\}}}}",
            rf"_{{{name} = {low}, \dots, {high}}}",
        ]
        return self.one_of(*styles, *[rf"_{{{name} \in [{high}]}}"] * (low == "1"))

    def big(self, term):
        variable, domain, body = term.args
        text, level = self.set(body)
        loose = level == SUM and body.op in ("+", "-") and variable in body.args[1].free and term.op == "sum"
        loose = loose and self.pick.random() < 0.3  # its last summand shows how far it reaches
        # Outside an empty sum, an empty extreme would leave the term with no value.
        extreme = level == OPEN and any(part.op in ("max_over", "min_over") for part in subterms(body))
        if not loose and (level < OPEN or (body.op in ("*", "/", "scale") and (term.op != "sum" or extreme))):
            text = filled(r"\left[#\right]" if term.op == "mean_over" else self.one_of(*_BRACKETS), text)
        elif term.op == "mean_over" and not text[0].isalpha():
            text = f"[{text}]"
        return f"{self.one_of(*_BIG[term.op])}{self.limits(variable, domain)} {text}", SUM if loose else OPEN
