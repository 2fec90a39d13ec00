"""LaTeX and Markdown to passages, and formulas to trees."""
