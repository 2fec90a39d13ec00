"""The macros that a page gets from its front matter, from a MathJax or KaTeX set-up, or from the site around it."""

import os
import re
from collections.abc import Iterator
from typing import Any

from pacsym.readers.files import Files, suffix_of
from pacsym.terms.errors import InputError

FOLDERS_UP = 4  # how far the top of a site is looked for
MAX_SETTINGS = 100_000  # characters of YAML

_SETTINGS = ("myst.yml", "_quarto.yml", "_config.yml", "_bookdown.yml", "_output.yml", "hugo.toml", "mkdocs.yml")
_LAYOUTS = ("_includes", "_layouts", "layouts/partials", "layouts/_partials", "docs/javascripts")
_STRING = r"""(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')"""
_BLOCK = re.compile(r"""\b[Mm]acros["']?\s*[:=]\s*\{""")
_ENTRY = re.compile(
    rf"""(?:\s|,|//.*|/\*(?s:.*?)\*/)*+(?P<name>[A-Za-z]+|{_STRING})\s*:\s*
         (?:(?P<body>{_STRING})|\[\s*(?P<first>{_STRING})\s*(?:,\s*\d\s*)?(?:,\s*(?P<default>{_STRING})\s*)?,?\s*\])""",
    re.VERBOSE,
)
_DEFINITION = re.compile(r"\\(?:(?:re)?newcommand|providecommand|g?def|let|Declare[A-Za-z]+|NewDocumentCommand)\b")
_MACRO_KEYS = ("math", "macros", "Macros", "mathjax_macros", "katex_macros")
_HEADER_KEYS = ("header-includes", "include-in-header", "include-before-body", "in_header", "before_body", "preamble")


def _defined(name: str, body: str, default: str | None = None) -> str:
    name = name.removeprefix("\\")
    count = max(map(int, re.findall(r"(?<![\\#])#([1-9])", body)), default=0)
    option = "" if default is None else f"[{{{default}}}]"
    return f"\\renewcommand{{\\{name}}}[{count}]{option}{{{body}}}" if name.isalpha() else ""


def _unquoted(string: str) -> str:
    return re.sub(r"\\(.)", r"\1", string[1:-1]) if string[0] in "\"'" else string


def script_macros(script: str) -> Iterator[str]:
    """As TeX, those of `macros: {...}` in JavaScript, which is never run."""
    for block in _BLOCK.finditer(script):
        at = block.end()
        while entry := _ENTRY.match(script, at):
            default = entry["default"] and _unquoted(entry["default"])
            yield _defined(_unquoted(entry["name"]), _unquoted(entry["body"] or entry["first"]), default)
            at = entry.end()


def definitions_in(text: str) -> Iterator[str]:
    """The TeX definitions that stand anywhere in a page."""
    text, done = re.sub(r"(?s)<!--.*?(?:-->|\Z)|(?m:^\s*%.*?$)", "", text), 0
    for found in _DEFINITION.finditer(text):
        if found.start() >= done:
            yield text[found.start() : (done := definition_end(text, found.start()))]
    yield from script_macros(text)


def definition_end(text: str, start: int) -> int:
    """The end of the line on which its braces close, or of the paragraph."""
    depth = 0
    for mark in re.compile(r"\\.|[{}]|\n[ \t]*\n|\n").finditer(text, start):
        depth += (mark[0] == "{") - (mark[0] == "}")
        if mark[0][0] == "\n" and (len(mark[0]) > 1 or (depth <= 0 and text[mark.end() : mark.end() + 1] != "{")):
            return mark.start()
    return len(text)


def settings_macros(text: str, folder: str, files: Files) -> Iterator[str]:
    """Those of YAML: MyST's `math`, Sphinx's `macros`, and the headers of pandoc, Quarto and bookdown."""
    if len(text) > MAX_SETTINGS or not any(key in text for key in (*_MACRO_KEYS, *_HEADER_KEYS)):
        return
    import yaml

    try:
        waiting: list[tuple[str, Any]] = [("", yaml.load(text, yaml.BaseLoader))]
    except (yaml.YAMLError, RecursionError):
        return
    seen: set[int] = set()  # an alias may repeat a part without end
    while waiting:
        key, value = waiting.pop()
        if isinstance(value, str) and key in _HEADER_KEYS:
            yield from definitions_in(_text(files.find(folder, value.strip()[:300]), files) or value)
        if isinstance(value, str) or id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, list):
            waiting += [(key, each) for each in reversed(value)]
        elif isinstance(value, dict) and key in _MACRO_KEYS and "macros" not in value:
            yield from (
                _listed_macro(name, meaning) for name, meaning in value.items() if key != "math" or name[:1] == "\\"
            )
        elif isinstance(value, dict):
            waiting += [(key if key in _HEADER_KEYS else name, each) for name, each in reversed(value.items())]


def _listed_macro(name: str, meaning: Any) -> str:
    meaning = meaning.get("macro") if isinstance(meaning, dict) else meaning
    parts = meaning if isinstance(meaning, list) else [meaning]
    return _defined(name, parts[0], *parts[2:3]) if parts and all(isinstance(part, str) for part in parts) else ""


def _text(name: str | None, files: Files) -> str:
    try:
        return files.text(name) if name else ""
    except InputError:
        return ""


def site_of(name: str, files: Files) -> str | None:
    """The top folder of the site or book that a page belongs to."""
    folder: str | None = os.path.dirname(name)
    for _ in range(FOLDERS_UP + 1):
        if folder is None or any(os.path.basename(path) in _SETTINGS for path in files.listing(folder)):
            return folder
        at_top = not files.in_zip(folder) and os.path.exists(os.path.join(folder, ".git"))
        folder = None if at_top else files.joined(folder, os.pardir)
    return None


def site_macros(name: str, site: str, files: Files) -> Iterator[str]:
    for path in files.listing(site):
        if os.path.basename(path) in _SETTINGS and suffix_of(path) == ".yml":
            yield from settings_macros(_text(path, files), site, files)
        # bookdown joins its chapters into one page.
        elif os.path.basename(path).lower() == "index.rmd" and suffix_of(name) == ".rmd":
            yield from definitions_in(_text(path, files))
    for layouts in filter(None, (files.joined(site, each) for each in _LAYOUTS)):
        for path in files.listing(layouts):
            if re.search("math|katex|macro|latex|head|default", os.path.basename(path).lower()):
                yield from definitions_in(_text(path, files))
