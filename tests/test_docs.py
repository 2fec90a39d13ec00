"""Runs the examples of the manual, each page in a scratch folder that holds `proofs/`.

A `pycon` block is a doctest. In a `console` block, each `$` line must print what follows it (`...` stands for anything,
and timings are ignored), or succeed if nothing follows. A `pac` block must check with exit code 0. A block with
`title=NAME` is written to that file for the blocks after it.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

import pacsym

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")), *sorted(ROOT.glob("proofs/**/README.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def untimed(text):
    return re.sub(r'\bin \d+(\.\d+)? s\b|"seconds": [\d.e-]+', "(time)", text)


def run_console(block, where):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for example in re.split(r"^\$ ", block.replace("\\\n", " "), flags=re.M)[1:]:
        line, _, expected = example.partition("\n")
        done = subprocess.run(
            line,
            shell=True,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=os.environ | {"PATH": path},
        )
        assert "Traceback" not in done.stdout, f"{where}: $ {line}\n{done.stdout}"
        expected = re.sub(r"\s*\.\.\.\s*", "...", expected)
        same = doctest.OutputChecker().check_output(untimed(expected), untimed(done.stdout), FLAGS)
        assert same if expected.strip() else done.returncode == 0, f"{where}: $ {line}\n{done.stdout}"


@each_page
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "proofs", "proofs")
    names = {}
    for block in MarkdownIt().parse(page.read_text(encoding="utf-8")):
        if block.type != "fence":
            continue
        language, where = block.info.partition(" ")[0], f"{page.name}:{block.map[0] + 1}"
        if title := re.search(r'title="?([^\s"]+)', block.info):
            Path(title[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(title[1]).write_text(block.content, encoding="utf-8")
        elif language == "console":
            run_console(block.content, where)
        elif language == "pac":
            Path("example.pac").write_text(block.content, encoding="utf-8")
            report = pacsym.check("example.pac")
            assert report.ok, f"{where}\n{report}"
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(block.content, names, page.name, str(page), block.map[0] + 1)
            assert not doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed, where
            names = test.globs


@each_page
def test_links_lead_somewhere(page):
    blocks = MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))
    targets = [token.attrs.get("href") or token.attrs.get("src") for block in blocks for token in block.children or ()]
    local = [url.path for url in map(urlsplit, filter(None, targets)) if not url.scheme]
    assert [path for path in local if not (page.parent / unquote(path)).exists()] == []
