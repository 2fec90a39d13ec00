"""Reference values and the glossary: what `eval`, `table` and `explain` print."""
