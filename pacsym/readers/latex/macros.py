"""A LaTeX document with its macros and inputs written out. TeX is never run."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial

from pacsym.readers.files import Files
from pacsym.readers.latex.expansion import conditionals, definitions, names
from pacsym.readers.latex.expansion.engine import Engine, Group, Handler
from pacsym.readers.latex.expansion.macro import Macro
from pacsym.readers.latex.expansion.packages import INSTALLED, LATEX, PACKAGES
from pacsym.readers.latex.expansion.stream import Stream
from pacsym.readers.latex.symbols import commands
from pacsym.readers.latex.tokens import PARAGRAPH, PROBLEM, Token, tokenize, written
from pacsym.terms.errors import InputError

INPUT_LIMIT, DEPTH_LIMIT = 1_000, 40  # files that one document may bring in

_EXPANDABLES = conditionals.EXPANDABLES | names.EXPANDABLES
_PRIMITIVES = conditionals.PRIMITIVES | names.PRIMITIVES | definitions.PRIMITIVES
_IMPORTS = commands("import inputfrom includefrom subimport subinputfrom subincludefrom")
_SUBFILES = commands("subfile subfileinclude includestandalone")


@cache
def _defined_by(source: str) -> dict[str, Macro]:
    engine = Engine(_EXPANDABLES, _PRIMITIVES)
    known = {} if source is LATEX else _defined_by(LATEX)
    engine.macros = dict(known)
    engine.run(tokenize(source, ""))
    return {name: macro for name, macro in engine.macros.items() if name not in known}


@dataclass
class _Open:
    """A file that is being read."""

    name: str
    folders: list[str] = field(default_factory=list)  # that `\import` has put in front of the search, nearest first
    apart: bool = False  # it is a document of its own, whose end does not end this one
    start: int = 0  # of its output


class Expander:
    """Keeps the definitions of one document, whose root is `path`."""

    def __init__(self, path: str, files: Files | None = None) -> None:
        self.files = files or Files()
        self.errors: list[InputError] = []
        self._open = [_Open(path)]
        self._packages: set[str] = set()
        self._missing: list[Token] = []
        self._inputs = 0
        self._begun = self._ended = self._preamble_only = False
        own: list[tuple[frozenset[str], Callable[[Token], None]]] = [
            (commands("input include") | _SUBFILES, self._input),
            (_IMPORTS, self._import),
            (commands("IfFileExists InputIfFileExists"), self._if_exists),
            (commands("usepackage RequirePackage documentclass LoadClass"), self._load),
            (commands("endinput"), self._end_input),
            (commands("begin{document}"), self._begin_document),
            (commands("end{document}"), self._end_document),
        ]
        handlers: dict[str, Handler] = {name: partial(_call, method) for group, method in own for name in group}
        self._engine = Engine(_EXPANDABLES, _PRIMITIVES | handlers)
        self._engine.macros = dict(_defined_by(LATEX))

    @property
    def theorems(self) -> dict[str, str]:
        """The printed title of each environment that `\\newtheorem` and its kin have made."""
        return self._engine.theorems

    def document(self, tokens: list[Token]) -> list[Token]:
        """The tokens of the root, written out."""
        engine = self._engine
        engine.output = []
        try:
            engine.run(tokens)
        except InputError as error:
            self.errors.append(error)
        self._ended = False
        return engine.output

    def expand(self, tokens: list[Token]) -> list[Token]:
        """One formula, written out. What it defines stays defined, as on a web page."""
        engine = self._engine
        outer = engine.output, engine.groups, engine.scoped
        engine.output, engine.groups, engine.scoped = [], [Group("", True)], False
        try:
            engine.run(tokens)
            return engine.output
        finally:
            engine.output, engine.groups, engine.scoped = outer
            self._ended = False

    def take_preamble(self, root: str) -> list[Token]:
        """Follows the definitions of a root that does not bring this file in. Gives its `pacsym:` comments."""
        own, self._open, self._preamble_only = self._open, [_Open(root)], True
        try:
            self.files.texts[root] = self.files.text(root)
            output = self.document(tokenize(self.files.texts[root], root))
        finally:
            self._open, self._preamble_only, self._missing = [_Open(root), *own], False, []
        return [token for token in output if token.text[0] == "%"]

    def use_package(self, name: str) -> None:
        self._engine.macros |= _defined_by(PACKAGES[name])

    def may_enter(self, name: str, token: Token, open_files: list[str]) -> bool:
        """Counts an input. An error says why not."""
        self._inputs += 1
        if self.files.identity(name) in map(self.files.identity, open_files):
            self.errors.append(InputError(f"{name} is read from within itself", token.place))
            return False
        if self._inputs > INPUT_LIMIT or len(open_files) > DEPTH_LIMIT:
            if self._inputs <= INPUT_LIMIT + 1:
                message = f"{name} is past the limit of {INPUT_LIMIT} inputs, {DEPTH_LIMIT} deep"
                self.errors.append(InputError(message, token.place))
            return False
        try:
            self.files.texts[name] = self.files.text(name)
        except InputError as error:
            self.errors.append(InputError(f"cannot read {name}: {error.message}", token.place))
            return False
        self.files.note_input(open_files[-1], name)
        self._engine.charge(len(self.files.texts[name]), token)
        return True

    def _find(self, name: str, suffix: str, first: list[str]) -> str | None:
        """As TeX looks, from the root's folder. The folder of the file itself comes last."""
        root, here = os.path.dirname(self._open[0].name), self._open[-1]
        listed = self._engine.macros.get("\\input@path")
        extra = (
            [self.files.joined(root, part.strip("{ ")) for part in "".join(listed.body).split("}")] if listed else []
        )
        folders = [*first, *here.folders, root, *extra, os.path.dirname(here.name)]
        name = name.replace('"', "").replace("\\_", "_").strip()
        spellings = (
            (name,) if name.endswith(suffix) else (name + suffix, name) if suffix == ".tex" else (name + suffix,)
        )
        paths = (self.files.find(folder, each) for folder in folders if folder is not None for each in spellings)
        return next(filter(None, paths), None)

    def _read(self, name: str, token: Token, folders: list[str], apart: bool = False) -> None:
        engine = self._engine
        if not self.may_enter(name, token, [each.name for each in self._open]):
            return
        self._open.append(_Open(name, [*folders, *self._open[-1].folders], apart, len(engine.output)))
        try:
            engine.run(tokenize(self.files.texts[name], name))
        finally:
            self._open.pop()
            engine.close(f"the end of {name}")
        if self._ended:
            engine.stream.stack.clear()

    def _not_found(self, token: Token, name: str) -> None:
        if name.removesuffix(".tex") not in INSTALLED and not self._engine.in_package:
            self._engine.problem(token.saying(f"{token.text}{{{name}}}"), "names a file that was not found")
            self._missing.append(self._engine.output[-1])

    def _input(self, token: Token) -> None:
        engine, stream = self._engine, self._engine.stream
        stream.option()
        name = engine.text_argument() if stream.peek() == "{" else _bare_name(engine, stream)
        if (path := self._find(name, ".tex", [])) is None:
            self._not_found(token, name)
        else:
            apart = token.text in _SUBFILES
            self._read(path, token, [os.path.dirname(path)] if apart else [], apart)

    def _import(self, token: Token) -> None:
        engine, root = self._engine, os.path.dirname(self._open[0].name)
        engine.stream.accept("*")
        folder, name = engine.text_argument().replace('"', ""), engine.text_argument()
        nearest = self._open[-1].folders[:1] if token.text.startswith("\\sub") else []
        for base in (*nearest, root, os.path.dirname(self._open[-1].name)):
            inside = self.files.joined(base, folder)
            if inside is not None and (path := self._find(os.path.join(folder, name), ".tex", [base])):
                self._read(path, token, [inside])
                return
        self._not_found(token, os.path.join(folder, name))

    def _if_exists(self, token: Token) -> None:
        engine = self._engine
        name, yes, no = engine.text_argument(), engine.stream.argument(), engine.stream.argument()
        found = self._find(name, ".tex", []) is not None
        if token.text == "\\InputIfFileExists":
            yes += token.spelling(("\\input", "{", *name, "}"))
        # A package may be installed, and whether it is cannot be seen from here.
        unknown = not found and token.text == "\\IfFileExists" and name.endswith((".sty", ".cls"))
        conditionals.choose(engine, token, None if unknown else found, yes, no)

    def _load(self, token: Token) -> None:
        engine, here = self._engine, self._open[-1]
        engine.stream.option()
        listed = engine.text_argument().replace(" ", "").split(",")
        if token.text == "\\documentclass" and len(self._open) > 1:
            here.apart = here.apart or self._begun or engine.displayed or listed[0] in ("standalone", "subfiles")
            if here.apart:
                engine.groups.append(Group(f"the end of {here.name}", False))
        for name in listed:
            if name in self._packages:
                continue
            self._packages.add(name)
            if name in PACKAGES:
                self.use_package(name)
            elif path := self._find(name, ".cls" if token.text.endswith(("class", "Class")) else ".sty", []):
                self._package(path, token)
            elif "/" in name:
                self._not_found(token, name)

    def _package(self, path: str, token: Token) -> None:
        """Only its definitions count."""
        engine = self._engine
        outer = engine.output, engine.in_package, engine.displayed, engine.expl3
        engine.output, engine.in_package, depth = [], True, len(engine.groups)
        try:
            if self.files.identity(path) not in (self.files.identity(each.name) for each in self._open):
                self._read(path, token, [])
        finally:
            engine.output, engine.in_package, engine.displayed, engine.expl3 = outer
            del engine.groups[depth:]

    def _end_input(self, token: Token) -> None:
        if not self._engine.unsure:
            self._engine.stream.stack.clear()

    def _begin_document(self, token: Token) -> None:
        engine, here = self._engine, self._open[-1]
        if self._preamble_only and not here.apart:
            self._ended = True
            engine.stream.stack.clear()
        elif len(self._open) > 1 and (here.apart or self._begun):
            here.apart = True
            kept = [each for each in engine.output[here.start :] if each.text[0] == "%" or each in self._missing[-20:]]
            engine.output[here.start :] = [*kept, token.saying(PARAGRAPH)]
        elif not self._begun:
            # What the preamble failed to bring in is counted with the text.
            self._begun = True
            engine.output += [token, *self._missing]
            del engine.groups[1:]

    def _end_document(self, token: Token) -> None:
        engine = self._engine
        if engine.unsure or engine.in_package:
            return
        engine.stream.stack.clear()
        if not self._open[-1].apart:
            self._ended = True
            engine.output.append(token)


def _call(method: Callable[[Token], None], engine: Engine, token: Token) -> None:
    method(token)


def _bare_name(engine: Engine, stream: Stream) -> str:
    """As in `\\input macros`."""
    stream.skip_spaces()
    if stream.accept('"'):
        return written(engine.expanded(stream.until('"')))
    name = ""
    while stream.stack and stream.stack[-1].text not in (" ", "}") and stream.stack[-1].text[0] not in ("%", PROBLEM):
        if not engine.expand_once(token := stream.stack.pop()):
            if token.text[0] == "\\":
                stream.push([token])
                break
            name += token.text
    return name
