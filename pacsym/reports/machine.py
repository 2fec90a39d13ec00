"""Reports for programs: JSON, GitHub annotations and JUnit XML."""

import json
from dataclasses import asdict
from itertools import groupby
from typing import Any

from pacsym.checking.results import Report, Solution, StepResult
from pacsym.reports.text import details, error_text, headline, label, printable, summary
from pacsym.terms.errors import InputError, Place
from pacsym.terms.printing import show


def _place(place: Place | None) -> dict[str, Any]:
    place = place or Place("")
    return {"file": place.file, "line": place.line, "column": place.column}


def _step(result: StepResult) -> dict[str, Any]:
    return _place(result.step.place) | {
        "theorem": result.theorem,
        "statement": result.statement,
        "verdict": result.verdict,
        "reason": result.reason,
        "counterexample": result.counterexample,
        "model": result.model.as_json() if result.model else None,
        "suggestion": result.suggestion,
        "warning": result.warning,
        "given": [asdict(fact) for fact in result.given],
        "doubt": result.doubt,
        "fix": asdict(result.fix) if result.fix else None,
        "skip": result.skip,
        "erratum": result.erratum,
        "cites": list(result.cites),
        "seconds": round(result.seconds, 4),
        **({"at": asdict(result.sides)} if result.sides else {}),
    }


def render_json(report: Report) -> str:
    data: dict[str, Any] = {
        "steps": [_step(result) for result in report.steps],
        "errors": [_place(error.place) | {"message": error.message} for error in report.errors],
    }
    if isinstance(report, Solution):
        data |= {"solution": report.solution, "sufficient_only": report.sufficient_only}
    elif report.solved:
        data["solutions"] = [
            _place(solved.step.place)
            | {"solution": None if solved.solution is None else show(solved.solution)}
            | {"sufficient_only": solved.sufficient_only}
            for solved in report.solved
        ]
    return json.dumps(data, indent=2)


def _annotation(level: str, place: Place | None, title: str, message: str) -> str:
    def escaped(text: str, more: str = "") -> str:
        text = "\n".join(map(printable, text.split("\n")))
        return text.translate({ord(character): f"%{ord(character):02X}" for character in "%\n" + more})

    place = place or Place("")
    properties = {"file": place.file, "line": place.line, "col": place.column, "title": f"pacsym: {title}"}
    listed = ",".join(f"{key}={escaped(str(value), ':,')}" for key, value in properties.items() if value)
    return f"::{level} {listed}::{escaped(message)}"


def render_github(report: Report) -> str:
    levels = {"failed": "error", "open": "warning", "skipped": "warning" if report.strict else ""}
    lines = [_annotation("error", error.place, "bad input", error.message) for error in report.errors]
    for result in report.steps:
        noted = result.step.is_gap or (result.warning and result.step.note is None)
        if level := levels.get(result.standing) or ("notice" if noted else ""):
            message = "\n".join([f"{label(result)}: {headline(result)}", *details(result)])
            lines.append(
                _annotation(level, result.step.place, label(result) if result.step.note else result.verdict, message)
            )
    return "\n".join([*lines, summary(report)])


def render_junit(report: Report) -> str:
    """A test case is red exactly when it keeps the exit code from being 0."""
    from xml.etree.ElementTree import Element, SubElement, indent, tostring

    def child(parent: Element, tag: str, lines: Any = (), **attributes: Any) -> Element:
        element = SubElement(parent, tag, {key: printable(str(value)) for key, value in attributes.items()})
        element.text = "\n".join(map(printable, lines))
        return element

    def add_error(suite: Element, error: InputError) -> None:
        case = child(suite, "testcase", classname=suite.get("name"), name=error.place or "input")
        child(case, "error", error_text(error).splitlines(), message=error.message)

    root = Element("testsuites", name="pacsym", time=f"{report.seconds:.3f}")
    tags = {"failed": "failure", "open": "failure", "skipped": "failure" if report.strict else "skipped"}
    for file, results in groupby(report.steps, lambda result: result.file):
        suite = child(root, "testsuite", name=file)
        for result in results:
            name = f"{result.theorem}:{result.line}:{result.column}".lstrip(":")
            time = f"{result.seconds:.3f}"
            case = child(suite, "testcase", classname=file, name=name, file=file, line=result.line, time=time)
            if tag := tags.get(result.standing):
                child(
                    case,
                    tag,
                    details(result),
                    message=f"{label(result)}: {headline(result)}",
                    type="doubted" if result.doubt else result.verdict,
                )
    if report.errors:
        suite = child(root, "testsuite", name="input")
        for error in report.errors:
            add_error(suite, error)
    for element in (root, *root):
        for key, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
            element.set(key, str(len(element.findall(f".//{tag}"))))
    del root.attrib["skipped"]  # the schema allows it only on a suite
    indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(root, encoding="us-ascii").decode()
