"""The Russian and Chinese words that shape an argument, put into the English of `words.py` and `phrases.py`.

This is trusted. Any other word stays as it is, and no proof takes a property that is said after one.
"""

import re

_RUSSIAN = {
    # Titles
    r"доказательство|док-во": "proof",
    r"теорема": "theorem",
    r"лемма": "lemma",
    r"следствие": "corollary",
    r"утверждение|предложение": "proposition",
    r"определение": "definition",
    r"пример|задача|упражнение": "example",
    r"замечание": "remark",
    r"что и требовалось(?: доказать)?": "qed",
    # Goals and denials
    r"тогда и только тогда,? когда|эквивалентн\w+|равносильн\w+": "iff",
    r"(?:по|до)кажем|(?:по|до)кажите|(?:по|до)казать|проверим": "we want",
    r"хотим|хотелось|нужно|надо|необходимо|достаточно(?! (?:мал|больш))|требуется|потребуем|чтобы": "we need",
    r"приравн\w+": "equating",
    r"достаточно мал\w+": "small enough",
    r"достаточно больш\w+": "large enough",
    r"не (?:предполага\w+|требу\w+)": "do not assume",
    r"не|нет|нельзя|без": "not",
    r"неверн\w+": "false",
    r"противореч\w+|от противного": "contradiction",
    r"или|либо": "or",
    r"иначе|в противном случае": "otherwise",
    r"например": "for example",
    r"приближ[её]нн\w+|примерно": "approximately",
    r"с (?:высокой |большой )?вероятностью": "with probability",
    r"по индукции|индукци\w+": "by induction",
    # Conditions
    r"(?:для|при) (?:всех|люб\w+|кажд\w+|всяк\w+|произвольн\w+)": "for all",
    r"(?:для|при) некотор\w+": "for some",
    r"существу[ею]т|найд[её]тся|найдутся": "there exists",
    r"пусть|зафиксируем": "let",
    r"обозначи[мв]|определим|введ[её]м": "define",
    r"положи[мв]|полагая|выберем|выбирая|выбрав|возьм[её]м|взяв": "choose",
    r"предположи(?:м|ли)|допустим": "assume",
    r"предполагая": "assuming",
    r"если|при условии|в случае": "if",
    r"когда|при(?! этом)": "when",
    r"где": "where",
    r"здесь": "here",
    r"так\w+,? что": "such that",
    # Consequences and reasons
    r"так как|поскольку|в силу|используя": "since",
    r"тогда|(?:(?<=, )|^\s*)то(?! есть| же)": "then",
    r"таким образом|следовательно|значит|поэтому|отсюда|откуда|итак": "hence",
    r"получа?[еи]м|имеем": "we have",
    r"что да[её]т|да[её]т": "gives",
    r"(?:про)?суммиру\w+": "summing",
    r"минимиз(?:ируя|ация)|оптимизируя": "optimising",
    r"заметим|отметим": "note",
    r"мы": "we",
    r"что": "that",
    r"и": "and",
    r"а(?= )": ", and",
    r"на": "on",
    # Properties. A short adjective is a predicate.
    r"сильно выпукл[аы]?": "is strongly convex",
    r"сильно выпукл\w+": "strongly convex",
    r"выпукл[аы]?": "is convex",
    r"выпукл(?:ая|ую|ой|ые|ых|ое)": "convex",
    r"вогнут[аы]?": "is concave",
    r"выпуклост[ьи]": "convexity of",
    r"дифференцируем[аы]": "is differentiable",
    r"дифференцируем(?:ая|ую|ой)": "differentiable",
    r"липшицев[аы]?": "is lipschitz",
    r"градиент": "gradient of",
    r"с (?:константой|параметром)": "with constant",
    r"независимы": "are independent",
    r"независимые,? (?:и )?одинаково распредел[её]нные": "i.i.d.",
    r"независимые": "independent",
    r"случайн\w+ величин\w*": "random variables",
    r"функци[яюи]": "function",
}
# With no spaces between words, a long word must shield the short ones in it.
_SHIELDS = (
    r"假设(?:空间|类|集|检验|函数)|[该此个的一]假设|定义域|设[计置备施想]|[建假架]设的|[命指]令|令人|若干|[规正法准原]则"
    r"|[适相恰应正]当|当[然前作做成中]|[事]?故[障意事]|记[录忆号住得]|[标登笔]记|[线件两互]性?独立|独立于|[拟数严格]凸"
)
_CHINESE = {
    r"证毕|得证": "qed",
    r"(?<!\w)证明(?=[：:。.*]|$)": "proof",
    r"(?<!\w)定理(?![\u4e00-\u9fff])": "theorem",
    r"(?<!\w)引理(?![\u4e00-\u9fff])": "lemma",
    r"(?<!\w)推论(?![\u4e00-\u9fff])": "corollary",
    r"当且仅当|等价于": "iff",
    r"要证明?|欲证|只需|只要证|希望|要使|为使|为了|目标|需要|(?<!不)要求|下证": "we need",
    r"不(?:要求|假设|需要)|无需": "do not assume",
    r"不一定|未必|不是|不|并非|非(?![负常零空])|没有": "not",
    r"矛盾|反证法?": "contradiction",
    r"或者?": "or",
    r"否则": "otherwise",
    r"例如|比如": "for example",
    r"近似|大约": "approximately",
    r"以(?:高|至少|不小于|不低于)?的?概率|以(?:至少|不小于|不低于)|高概率": "with probability",
    r"归纳(?:假设|法)": "by induction",
    r"对于?(?:任意|任何|所有|每个|一切)的?": "for all",
    r"存在": "there exists",
    r"假设|假定": "assume",
    r"不妨设|设|令|记": "let",
    r"如果|若|当": "if",
    r"其中|这里": "where",
    r"使得": "such that",
    r"因为|由于": "since",
    r"那么|则": "then",
    r"所以|因此|从而|于是|故": "hence",
    r"可得|得到": "we have",
    r"并且|且": "and",
    r"独立性": "independence",
    r"(?:相互)?独立同分布的?": "i.i.d.",
    r"(?:相互)?独立的?随机变量": "independent random variables",
    r"(?:相互)?独立(?=[，,。且]|$)": "are independent",
    r"[是为]凸函数": "is convex",
    r"随机变量": "random variables",
    r"，": ",",
    r"；": ";",
}
_ENGLISH = (*_RUSSIAN.values(), *_CHINESE.values())
_WORDS = re.compile(
    rf"(?<![\w-])(?:{'|'.join(f'({each})' for each in _RUSSIAN)})(?![\w-])"
    rf"|{_SHIELDS}|{'|'.join(f'({each})' for each in _CHINESE)}",
    re.IGNORECASE,
)
FOREIGN = re.compile(r"[\u0400-\u04ff\u4e00-\u9fff]")


def in_english(text: str) -> str:
    if not FOREIGN.search(text) and text.strip() not in ("，", "；"):
        return text
    return _WORDS.sub(_translated, text.replace(", если ", " если "))  # Russian has this comma whatever the sense


def _translated(word: re.Match[str]) -> str:
    if word.lastindex is None:
        return word[0]
    english = _ENGLISH[word.lastindex - 1]
    is_chinese = word.lastindex > len(_RUSSIAN)
    if word[0][0].isupper() or (is_chinese and english in ("proof", "theorem", "lemma", "corollary")):
        english = english[0].upper() + english[1:]
    return f"{' ' * english[0].isalpha()}{english} " if is_chinese else english
