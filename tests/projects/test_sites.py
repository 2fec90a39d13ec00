"""Books and sites in the dialects of Markdown, and notebooks."""

import json

import pytest

from tests.projects.marked import expected, found, packed

TRUE, FALSE = "$$ 1 + 1 = \\two $$ <!-- proved -->\n\n", "$$ 1 + 2 = \\two $$ <!-- refuted -->\n\n"
UNSEEN = "$$ 1 + 2 = 7 $$\n"
SITES = {
    "Quarto": {
        "index.qmd": "---\ntitle: A\n---\n\n{{< include _macros.qmd >}}\n\n{{< include parts/_a.qmd >}}\n\n"
        f"::: {{#thm-one}}\n{TRUE}:::\n\n```{{python}}\n'{UNSEEN}```\n\n"
        "{{< include _gone.qmd >}} <!-- unread -->\n",
        "_quarto.yml": "project:\n  type: book\n",
        "_macros.qmd": "::: {.hidden}\n$$\n\\newcommand{\\two}{2}\n$$\n:::\n",
        "parts/_a.qmd": FALSE,
    },
    "Quarto with a header": {
        "ch/a.qmd": TRUE + "$$\n1 + 2 = \\two % refuted\n$$ {#eq-three}\n",
        "_quarto.yml": "format:\n  pdf:\n    include-in-header:\n      - file: macros.sty\n",
        "macros.sty": "\\newcommand{\\two}{2}\n",
    },
    "MyST": {
        "a.md": "```{math}\n:label: one\n1 + 1 = \\two % proved\n```\n\n````{prf:theorem} Name\n:label: t\n\n"
        f"```{{math}}\n1 + 2 = \\two % refuted\n```\n````\n\n:::{{note}}\n{TRUE}:::\n\n"
        f"```{{code-cell}}\n{UNSEEN}```\n\n"
        "```{include} parts/b.md\n```\n\n```{eval-rst} % unread\n.. math:: 1 = 2\n```\n",
        "myst.yml": "project:\n  math:\n    '\\two': '2'\n",
        "parts/b.md": FALSE,
    },
    "Jupyter Book": {
        "ch/a.md": TRUE + "\\begin{align}\n1 + 2 &= \\two % refuted\n\\end{align}\n",
        "_config.yml": "sphinx:\n  config:\n    mathjax3_config:\n      tex:\n        macros:\n          two: '2'\n",
    },
    "bookdown": {
        "01-a.Rmd": f"```{{theorem, name='A'}}\n{TRUE}```\n\n```{{r}}\n{UNSEEN}```\n\n"
        "```{r child='parts/b.Rmd'}\n```\n\n"
        "\\begin{equation}\n1 + 1 = \\two % proved\n(\\#eq:one)\n\\end{equation}\n",
        "_bookdown.yml": "book_filename: a\n",
        "index.Rmd": "---\ntitle: A\n---\n\n\\newcommand{\\two}{2}\n",
        "parts/b.Rmd": FALSE,
    },
    "Jekyll": {
        "_posts/a.md": f"---\ntitle: A\n---\n{TRUE}{{% include b.md %}}\n\n"
        f"{{% highlight tex %}}\n{UNSEEN}{{% endhighlight %}}\n",
        "_config.yml": "title: A\n",
        "_includes/mathjax.html": "<script>MathJax = {tex: {macros: {two: '2', id: ['#1', 1]}}};</script>",
        "_includes/b.md": FALSE,
    },
    "front matter": {
        "a.md": f"---\nheader-includes: |\n  \\newcommand{{\\two}}{{2}}\n---\n\n> {TRUE}- item\n\n  {FALSE}"
        "```math\n1 + 1 = \\two % proved\n```\n",
    },
}  # fmt: skip


@pytest.mark.parametrize("name", SITES)
def test_a_page_a_folder_and_a_zip_give_the_same_steps(name, check, lay_out):
    files = SITES[name]
    lay_out(files, "site")
    assert found(check(f"site/{next(iter(files))}")) == expected(files, "site")
    assert found(check("site")) == expected(files, "site")
    assert found(check(packed("site.zip", files))) == expected(files, "site.zip")


def test_a_key_named_source_in_an_output_shifts_no_line(check, write):
    output = {"output_type": "display_data", "data": {"application/json": {"source": ["$$ 1 = 3 $$\n"], "cells": []}}}
    cells = [
        {"cell_type": "code", "outputs": [output], "source": ["'$$ 1 = 4 $$'"]},
        {"cell_type": "markdown", "metadata": {"source": "x"}, "source": ["Text\n", "$$ 1 = 2 $$ <!-- refuted -->"]},
    ]
    text = json.dumps({"metadata": {"source": ["y"]}, "cells": cells}, indent=1)
    assert found(check(write("n.ipynb", text))) == expected({"n.ipynb": text})
