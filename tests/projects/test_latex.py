"""LaTeX projects as people keep them. No chapter is dropped, and none is counted twice."""

import os
import sys

import pytest

from tests.projects.marked import FALSE, HEAD, TRUE, UNSEEN, book, expected, found, packed

SUBFILE = "\\documentclass[../main.tex]{subfiles}\n\\begin{document}\n" + FALSE + "\\end{document}\n"
FIGURE = "\\documentclass{standalone}\n\\renewcommand{\\two}{3}\n\\begin{document}\nA picture.\n\\end{document}\n"
PROJECTS = {
    "input and include": {
        "main.tex": book("\\input{ch/a}\n\\include{ch/b}\n\\input ch/c.tex\n" + TRUE),
        "ch/a.tex": TRUE, "ch/b.tex": FALSE, "ch/c.tex": TRUE,
    },
    "a root that sorts last": {"a.tex": TRUE, "zettel.tex": book("\\input{a}")},
    "a root in its own folder": {"src/main.tex": book("\\input{../parts/a}"), "parts/a.tex": TRUE},
    "two roots with one chapter": {"print.tex": book("\\input{a}"), "web.tex": book("\\input{a}"), "a.tex": TRUE},
    "names with spaces": {
        "main.tex": book('\\input{"a b"}\n\\input{c d.tex}\n\\input "e f"\n\\input{Übung_1}'),
        "a b.tex": TRUE, "c d.tex": FALSE, "e f.tex": TRUE, "Übung_1.tex": TRUE,
    },
    "names from macros": {
        "main.tex": book("\\ch{a}\n\\input{\\dir/b}", "\\newcommand\\dir{parts}\\newcommand\\ch[1]{\\input{\\dir/#1}}"),
        "parts/a.tex": TRUE, "parts/b.tex": FALSE,
    },
    "a loop": {
        "main.tex": book("\\foreach \\n in {1,...,3}{\\input{lec\\n}}\n\\foreach\\n in {a, b} {\\include{lec\\n}}"),
        "lec1.tex": TRUE, "lec2.tex": FALSE, "lec3.tex": TRUE, "leca.tex": TRUE, "lecb.tex": TRUE,
    },
    "import": {
        "main.tex": book("\\import{one/}{a}\n\\includefrom{two}{c}\n\\inputfrom*{two/}{d.tex}"),
        "one/a.tex": "\\subimport{deep/}{b}\n\\input{near}\n", "one/deep/b.tex": FALSE, "one/near.tex": TRUE,
        "two/c.tex": "\\subincludefrom{x}{e}", "two/d.tex": TRUE, "two/x/e.tex": TRUE,
    },
    "subfiles": {
        "main.tex": book("\\subfile{ch/a}\n\\subfileinclude{ch/b}\n" + TRUE, "\\usepackage{subfiles}"),
        "ch/a.tex": SUBFILE, "ch/b.tex": SUBFILE,
    },
    "standalone figures": {
        "main.tex": book("\\input{f}\n" + TRUE + "\\includestandalone[width=3cm]{g}\n" + TRUE),
        "f.tex": FIGURE, "g.tex": FIGURE,
    },
    "files that may exist": {
        "main.tex": book(
            "\\InputIfFileExists{a}{}{}\\InputIfFileExists{no}{}{\\input{b}}\\IfFileExists{c.tex}{\\input{c}}{}"
        ),
        "a.tex": TRUE, "b.tex": FALSE, "c.tex": TRUE,
    },
    "a missing chapter": {"main.tex": book("\\input{gone} % unread\n\\subimport{x}{y} % unread\n" + TRUE)},
    "missing macros": {"main.tex": book(TRUE, "\\input{gone} % unread")},
    "macros in a package and a class": {
        "main.tex": "\\documentclass{mine}\\usepackage{amsmath, sty/more}\n\\begin{document}\n" + TRUE,
        "mine.cls": "\\LoadClass{book}\\newcommand\\one{1}", "sty/more.sty": "\\def\\two{(\\one + 1)}\\endinput",
    },
    "a preamble in another file": {
        "main.tex": "\\input{head}\n\\begin{document}\n\\input{a}\n\\end{document}\n" + UNSEEN,
        "head.tex": HEAD, "a.tex": TRUE,
    },
    "a search path": {
        "main.tex": book("\\input{a}", "\\makeatletter\\def\\input@path{{x/}{parts/}}\\makeatother"),
        "parts/a.tex": TRUE,
    },
    "the end of a file": {"main.tex": book("\\input{a}\n" + TRUE), "a.tex": TRUE + "\\endinput\n" + UNSEEN},
    "conditionals": {
        "main.tex": book(
            f"\\iffalse\n{UNSEEN}\\fi\n\\iflong\n\\input{{a}}\n\\else\n{UNSEEN}\\fi\n"
            f"\\ifshort\n{UNSEEN}\\else\n{TRUE}\\fi\n"
            f"\\iftoggle{{proofs}}{{\n{TRUE}}}{{\n{UNSEEN}}}\n"
            f"\\ifthenelse{{\\boolean{{long}}}}{{\n{FALSE}}}{{\n{UNSEEN}}}\n",
            "\\newif\\iflong\\longtrue\\newif\\ifshort\\newtoggle{proofs}\\toggletrue{proofs}",
        ),
        "a.tex": TRUE,
    },
    "a condition that cannot be told": {"main.tex": book(f"\\ifdefined\\solutions\n{FALSE}\\else\n{TRUE}\\fi")},
    "a macro under such a condition": {
        "main.tex": book("\\[ 1 = \\k \\] % unread\n" + TRUE, "\\ifpdf\\def\\k{1}\\else\\def\\k{2}\\fi"),
    },
    "text that is left out": {
        "main.tex": book(
            f"\\begin{{comment}}\n{UNSEEN}\\end{{comment}}\n\\begin{{verbatim}}\n{UNSEEN}\\end{{verbatim}}\n{TRUE}"
        ),
    },
}  # fmt: skip


@pytest.mark.parametrize("name", PROJECTS)
def test_a_root_a_folder_and_a_zip_give_the_same_steps(name, check, lay_out):
    files = PROJECTS[name]
    lay_out(files, "book")
    root = next(path for path, text in files.items() if "\\begin{document}" in text)
    assert found(check(f"book/{root}")) == expected(files, "book")
    assert found(check("book")) == expected(files, "book")
    assert found(check(packed("book.zip", files))) == expected(files, "book.zip")


@pytest.mark.parametrize(
    ("body", "chapter"),
    [
        ("\\input{ch/a}", FALSE),
        ("% \\input{ch/a}", FALSE),
        ("\\subfile{ch/a}", SUBFILE),
        ("", SUBFILE),
        ("", "% !TEX root = ../main.tex\n" + FALSE),
        ("", FALSE + '%%% Local Variables:\n%%% TeX-master: "../main"\n%%% End:\n'),
    ],
)
def test_a_chapter_alone_is_read_through_its_root(body, chapter, check, lay_out, monkeypatch):
    lay_out({"main.tex": book(TRUE + body), "ch/a.tex": chapter})
    assert found(check("ch/a.tex")) == expected({"ch/a.tex": chapter})
    monkeypatch.chdir("ch")
    assert found(check("a.tex")) == expected({"a.tex": chapter})


def test_a_chapter_that_its_root_leaves_out_is_checked_with_the_folder(check, lay_out):
    lay_out(
        files := {"main.tex": book(TRUE + "\\iffalse\\input{a}\\fi\n% \\include{b}"), "a.tex": FALSE, "b.tex": TRUE}
    )
    assert found(check(".")) == expected(files)


def test_a_byte_of_latin_1_costs_only_the_formula_that_holds_it(check, write):
    write("macros.tex", "% by Müller\n\\newcommand\\three{3}\n".encode("latin-1"))
    text = book("Größe\n\\[ 1 + 2 = \\three \\] % proved\n\\[ 1 µ = 1 \\] % unread\n", "\\input{macros}")
    output = check(write("main.tex", text.encode("latin-1")))
    assert (output.code, found(output)) == (0, expected({"main.tex": text}))


def test_a_file_that_inputs_itself_is_an_error_and_loses_no_step(check, lay_out):
    lay_out(files := {"main.tex": book("\\input{a}\n" + TRUE), "a.tex": TRUE + "\\input{a}"})
    output = check("main.tex")
    assert (output.code, found(output)) == (2, expected(files))
    assert [(error["file"], error["line"]) for error in output.json["errors"]] == [("a.tex", 2)]


def test_a_file_that_is_not_found_is_named_without_verbose(command, write):
    write("main.tex", book(TRUE + "\\input{gone}\n\\[ \\weird \\le 1 \\]"))
    output = command("check", "main.tex")
    assert (output.code, "gone" in output.out, "weird" in output.out) == (0, True, False)


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
def test_a_linked_folder_is_checked_once(check, lay_out):
    lay_out({"elsewhere/a.pac": "claim 2 < 1", "book/b.pac": "claim 1 < 2"})
    os.symlink("../elsewhere", "book/linked")
    os.symlink("..", "book/up")
    os.symlink(".", "book/self")
    assert found(check("book")) == [("book/b.pac", 1, "proved"), ("book/linked/a.pac", 1, "refuted")]


def test_a_folder_that_cannot_be_read_is_an_error(check, lay_out, monkeypatch):
    lay_out({"book/shut/a.pac": "claim 2 < 1", "book/b.pac": "claim 1 < 2"})
    listdir = os.listdir

    def refusing(path):  # permissions would not stop root
        if os.path.basename(path) == "shut":
            raise PermissionError(13, "Permission denied")
        return listdir(path)

    monkeypatch.setattr(os, "listdir", refusing)
    output = check("book")
    assert (output.code, found(output)) == (2, [("book/b.pac", 1, "proved")])
    assert output.json["errors"][0]["message"] == "cannot read the folder: permission denied"
