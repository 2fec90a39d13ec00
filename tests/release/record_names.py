"""Adds the library's new steps to the record of names. Run it before a release: certificates name these steps."""

import json

from pacsym.checking.library import NAMES, library_theorems, statement_of

if __name__ == "__main__":
    record = json.loads(NAMES.read_text(encoding="utf-8"))
    record["steps"] = {theorem.name: statement_of(theorem) for theorem in library_theorems()} | record["steps"]
    NAMES.write_text(json.dumps(record, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
