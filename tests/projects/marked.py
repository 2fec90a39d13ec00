"""Projects whose lines say what becomes of them: `% proved`, or in Markdown `<!-- proved -->`. Others have no step."""

import re
import zipfile
from pathlib import Path

HEAD = "\\documentclass{book}\n\\newcommand{\\two}{2}\n"
TRUE, FALSE = "\\[ 1 + 1 = \\two \\] % proved\n", "\\[ 1 + 2 = \\two \\] % refuted\n"
UNSEEN = "\\[ 1 + 2 = 7 \\]\n"


def book(body, preamble=""):
    return f"{HEAD}{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


def expected(files, folder=""):
    marks = [
        (Path(folder, name).as_posix(), number, mark[1])
        for name, text in files.items()
        for number, line in enumerate(text.split("\n"), 1)
        if (mark := re.search(r"(?:%|<!--|#) (proved|refuted|unread)\b", line))
    ]
    assert marks
    return sorted(marks)


def found(output):
    steps = output.json["steps"]
    return sorted((Path(step["file"]).as_posix(), step["line"], step["skip"] or step["verdict"]) for step in steps)


def packed(name, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(name, "w", method) as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    return name
