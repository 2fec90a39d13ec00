"""Checks the library, and writes down what each of its steps rests on. Run it after a change to the library."""

import json
import sys

from pacsym.checking.entry import check_paths
from pacsym.checking.facts import step_name
from pacsym.checking.jobs import Search
from pacsym.checking.library import FOLDER, INDEX, library_names
from pacsym.reports.text import render


def check_library():
    report, run = check_paths([str(FOLDER)], Search())
    cites = {
        step_name(unit.block.name, position): list(result.cites)
        for units in run.units.values()
        for unit in units
        for position, result in enumerate(unit.results, 1)
        if result.cites and unit.block.kind == "theorem" and unit.block.name in library_names()
    }
    return report, dict(sorted(cites.items()))


if __name__ == "__main__":
    report, cites = check_library()
    lines = ",\n".join(f"  {json.dumps(name)}: {json.dumps(cited)}" for name, cited in cites.items())
    INDEX.write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")
    print(render(report))
    sys.exit(report.exit_code)
