"""Which file of a project TeX is run on. This only looks at the text: reading the root shows what it really brings."""

import os
import re
from functools import lru_cache

from pacsym.readers.files import Files, suffix_of
from pacsym.terms.errors import InputError

FOLDERS_UP, MOST_CANDIDATES = 3, 200  # how far a root is looked for

_MAGIC = re.compile(
    r"^\s*%+\s*!\s*TEX\s+root\s*=\s*(.+?)\s*$|^%+\s*TeX-master:\s*\"(.+)\"", re.IGNORECASE | re.MULTILINE
)
_CLASS = re.compile(r"\\documentclass\s*(?:\[([^][]*)\])?\s*\{\s*([^{}]*?)\s*\}")
_COMMENT = re.compile(r"(?<!\\)%.*")
_INPUT = re.compile(
    r"""\\(?:(?:sub)?(?:import|inputfrom|includefrom)\*?\s*\{(?P<folder>[^{}]*)\}
           |input|include|subfile|subfileinclude|includestandalone(?:\[[^][]*\])?|InputIfFileExists)
        (?:\s*\{(?P<braced>[^{}]*)\}|[ ]+(?P<bare>[^\s{}\\%]+))""",
    re.VERBOSE,
)


@lru_cache(maxsize=256)
def _uncommented(text: str) -> str:
    return _COMMENT.sub("", text)


def _text(name: str, files: Files) -> str:
    """A file that cannot be read is reported where it is checked."""
    try:
        return files.text(name)
    except InputError:
        return ""


def is_whole(name: str, files: Files) -> bool:
    """Whether TeX can be run on it."""
    text = _uncommented(_text(name, files))
    kind = _CLASS.search(text)
    return kind[2] != "subfiles" if kind else "\\begin{document}" in text


def mentioned_by(root: str, files: Files, commented: bool = False) -> set[str]:
    """The identities of the files that it seems to bring in, directly or not."""
    found: set[str] = set()
    waiting = [root]
    while waiting:
        name = waiting.pop()
        text = _text(name, files)
        for match in _INPUT.finditer(text if commented else _uncommented(text)):
            target = (
                os.path.join(match["folder"] or "", match["braced"] or match["bare"] or "").replace('"', "").strip()
            )
            folders = (os.path.dirname(root), os.path.dirname(name))
            paths = (files.find(folder, each) for folder in folders for each in (target + ".tex", target))
            if (path := next(filter(None, paths), None)) and files.identity(path) not in found:
                found.add(files.identity(path))
                waiting.append(path)
    return found


def root_of(name: str, files: Files) -> str:
    """The file that `name` is a part of, or else itself."""
    seen = [files.identity(name)]
    while suffix_of(name) == ".tex" and (outer := _named_root(name, files) or _nearby_root(name, files)):
        if files.identity(outer) in seen:
            break
        seen.append(files.identity(name := outer))
    return name


def _named_root(name: str, files: Files) -> str | None:
    text = _text(name, files)
    magic, kind = _MAGIC.search(text[:2_000] + "\n" + text[-500:]), _CLASS.search(_uncommented(text))
    targets = [kind[1]] if kind and kind[2] == "subfiles" and kind[1] else []
    if magic and (targets or not is_whole(name, files)):
        targets.insert(0, magic[1] or magic[2])
    spellings = [target.strip('" ').replace("\\", "/") + suffix for target in targets for suffix in (".tex", "")]
    return next(filter(None, (files.find(os.path.dirname(name), each) for each in spellings)), None)


def _nearby_root(name: str, files: Files) -> str | None:
    """A whole document that brings the file in, or would if a line were not commented out."""
    if is_whole(name, files):
        return None
    candidates: list[str] = []
    folder: str | None = os.path.dirname(name)
    for _ in range(FOLDERS_UP + 1):
        if folder is None:
            break
        listed = [os.path.normpath(path) for path in files.listing(folder) if suffix_of(path) == ".tex"]
        candidates += sorted(listed, key=lambda path: os.path.basename(path) != "main.tex")[:MOST_CANDIDATES]
        at_top = not files.in_zip(folder) and os.path.exists(os.path.join(folder, ".git"))
        folder = None if at_top else files.joined(folder, os.pardir)
    whole = [path for path in candidates if is_whole(path, files)]
    for commented in (False, True):
        for path in whole:
            if files.identity(name) in mentioned_by(path, files, commented):
                return path
    return None
