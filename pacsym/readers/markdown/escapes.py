"""A formula as the browser gets it: without the escapes that kept Markdown and HTML off it."""

import html
import html.entities
import re

_ENTITY = r"&(?:[A-Za-z]{2,30}\d?|\#\d{1,7}|\#[xX][0-9a-fA-F]{1,6});"
_ESCAPE = re.compile(
    rf"""(?P<entity>{_ENTITY}) | (?P<tag><br\s*/?>|\{{%-?\s*(?:end)?raw\s*-?%\}})
      | \(\\?\#(?P<label>eq:[^()\s]+)\) | (?P<run>\\+)(?P<next>[_*{{}}|,;!]?)""",
    re.VERBOSE,
)


def unescaped(source: str) -> tuple[str, list[int] | None]:
    """The formula, and where each of its characters and its end stand in the source, unless nothing changed."""
    runs = re.findall(r"\\+", source)
    doubled = all(len(run) % 2 == 0 for run in runs) and bool(re.search(r"\\\\(?:[a-zA-Z]{3}|[lg]e\b)", source))
    # In TeX, `\\{` starts a row with a group. It is a brace where `\\}` closes it.
    braces = "\\\\{" in source and bool(re.search(r"(?<!\\)\\\\\}", source))
    pieces, offsets, done = list[str](), list[int](), 0
    for match in _ESCAPE.finditer(source):
        if (meant := _meant(match, doubled, braces)) != match[0]:
            pieces += source[done : match.start()], meant
            offsets += [*range(done, match.start()), *[match.start()] * len(meant)]
            done = match.end()
    if not pieces:
        return source, None
    return "".join(pieces) + source[done:], [*offsets, *range(done, len(source) + 1)]


def _meant(match: re.Match[str], doubled: bool, braces: bool) -> str:
    if match["entity"]:
        return html.unescape(match[0]) if match[0][1] == "#" or match[0][1:] in html.entities.html5 else match[0]
    if match["tag"]:
        return " "
    if match["label"]:
        return f"\\label{{{match['label']}}}"
    count, following = len(match["run"]), match["next"]
    if doubled or (count == 2 and following and following in ("{}|,;!" if braces else "|,;!")):
        return "\\" * (count // 2) + following
    if count == 1 and following in ("_", "*"):
        return following
    if count == 4 or (count == 3 and match.string[match.end("run") : match.end("run") + 1] == "\n"):
        return "\\\\" + following
    return match[0]
