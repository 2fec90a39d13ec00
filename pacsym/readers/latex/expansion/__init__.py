"""As much of TeX as it takes to write out an author's macros. Nothing is typeset, and nothing is run."""
