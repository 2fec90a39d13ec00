"""The Markdown cells of a notebook. Lines are those of its JSON, where each line of a cell has one of its own."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from pacsym.terms.errors import InputError, Place

_JSON = re.compile(r'"(?:[^"\\]++|\\.)*+"(?:\s*:)?|[][{}]')


@dataclass
class Cell:
    """`starts` has, for each piece of the text, its offset, line and column."""

    text: str
    starts: list[tuple[int, int, int]]


def markdown_cells(text: str, file: str) -> tuple[list[Cell], str]:
    """The cells, and the file as columns count in it: each line holds the text of its strings, unescaped."""
    try:
        kinds = [(cell["cell_type"], "".join(cell["source"]))[0] for cell in json.loads(text)["cells"]]
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(f"this is no Jupyter notebook ({type(error).__name__}: {error})", Place(file)) from None
    cells = [Cell("", []) for _ in kinds]
    pieces: list[list[str]] = [[] for _ in kinds]
    shown: list[list[str]] = [[] for _ in range(text.count("\n") + 1)]
    line, done, column, offset = 1, 0, 1, 0
    for number, at, string in _source_strings(text):
        if number >= len(kinds) or kinds[number] != "markdown":
            continue
        passed, done = text.count("\n", done, at), at
        line, column = line + passed, 1 if passed else column
        offset, piece = offset if pieces[number] else 0, json.loads(string)
        cells[number].starts.append((offset, line, column))
        pieces[number].append(piece)
        shown[line - 1].append(piece.replace("\n", " "))
        offset, column = offset + len(piece), column + len(piece)
    for cell, own in zip(cells, pieces, strict=True):
        cell.text = "".join(own).replace("\r", " ")
    return [cell for cell in cells if cell.text], "\n".join(map("".join, shown))


def _source_strings(text: str) -> Iterator[tuple[int, int, str]]:
    """The number of the cell, the offset and the JSON of each string of a cell's own `source`."""
    keys: list[str] = []
    number = -1
    for match in _JSON.finditer(text):
        found = match[0]
        if found in "[{":
            number += len(keys) == 2 and keys[0] == '"cells"'
            keys.append("")
        elif found in "]}":
            keys.pop()
        elif found[-1] == ":":
            keys[-1] = found.rstrip(": \t\r\n")
        elif keys[0] == '"cells"' and keys[2:] in (['"source"'], ['"source"', ""]):
            yield number, match.start(), found
