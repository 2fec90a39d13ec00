import csv
import io
from decimal import Decimal
from math import comb
from pathlib import Path
from xml.etree import ElementTree

import pytest

from pacsym.kernel.axioms import AXIOMS
from pacsym.readers.clauses import FOLDS
from pacsym.readers.sorts import BUILT, PLAIN
from pacsym.terms.build import NAMES
from pacsym.terms.vocabulary import SPELLINGS, classes, distributions

SIZE = "sample_size(consistent_bound, size=100, eps=eps, delta=0.1)"
BETA_PAIR = "mixture(pos=Beta(4, 1), neg=Beta(1, 4), prior=1/2)"


def test_eval_goes_on_after_a_bad_expression(command):
    result = command("eval", "log(-1)", "2m", "Phi(-2)", "-1/4", "--output-format", "json")
    undefined, unread, tail, negative = result.json["values"]
    assert result.code == 2 and "undefined" in undefined["error"] and "2*m" in unread["error"]
    assert tail == {
        "expr": "Phi(-2)", "exact": "Phi(-2)", "decimal": "0.0227501319481792", "lower": "0.0227501319481792",
        "upper": "0.0227501319481793", "cites": [],
    }  # fmt: skip
    assert (negative["exact"], negative["decimal"]) == ("-1/4", "-0.25")


def test_eval_as_text(command):
    result = command("eval", "1/3", "2 < 1", "delta_for(rectangle_bound, m=4, eps=1/2)", "1/0", "--digits", 3)
    assert result.out.splitlines() == [
        "1/3 ~ 0.333",
        "2 < 1: false",
        "delta_for(rectangle_bound, m=4, eps=1/2) = 4*exp(-1/2) ~ 2.43",
        "    vacuous: delta is at least 1, and no probability is above 1",
    ]
    assert "<expression 4>: error: 1/0 is undefined" in result.err


def test_a_slow_value_costs_only_itself(command):
    slow = "sum(log(i)^2 + exp(1/i) + Phi(1/i) for i in 1..1999999)"
    first, second = command("eval", slow, "1 + 1", "--timeout", 0.05, "--output-format", "json").json["values"]
    assert "time limit" in first["error"] and second["exact"] == "2"


def test_a_witness_is_shown(command):
    [value] = command("eval", "vc(intervals, [1, 2])", "--output-format", "json").json["values"]
    assert value["exact"] == "2" and "[1, 2]" in value["witness"]
    shown = command("eval", "vc(intervals, [1, 2])").out.splitlines()
    assert shown[1].startswith("    witness: ") and "    " + value["witness"].splitlines()[-1] in shown


def test_steps_are_checked(command):
    result = command("eval", f"bayes_error({BETA_PAIR})", "--steps", "--output-format", "json")
    [value] = result.json["values"]
    assert result.code == 0 and {step["verdict"] for step in value["steps"]} == {"proved"}
    assert value["steps"][-1]["statement"].endswith("= 1/16")


def test_a_parameter_may_stay_a_symbol(command):
    error = "bayes_error(mixture(pos=Normal(mu, 1), neg=Normal(-mu, 1), prior=1/2))"
    [value] = command("eval", error, "--assume", "mu > 0", "--output-format", "json").json["values"]
    assert (value["exact"], value["decimal"]) == ("Phi(-mu)", None)


def test_csv_and_json_carry_the_same_enclosures(command):
    args = ("table", SIZE, "exp(-k)", "--vary", "eps=0.01,0.1", "--vary", "k=1..2", "--digits", 3, "--output-format")
    rows, stored = list(csv.DictReader(io.StringIO(command(*args, "csv").out))), command(*args, "json").json
    assert [row["exact"] for row in rows[::2]] == ["691", "691", "70", "70"]
    assert [rows[1][key] for key in ("eps", "k", "lower", "upper")] == ["0.01", "1", "0.367", "0.368"]
    assert (stored["format"], stored["version"]) == ("pacsym-table", 1)
    for row, value in zip(rows, stored["values"], strict=True):
        assert value["at"] == {"eps": row["eps"], "k": row["k"]} and value["upper"] == row["upper"]
        assert Decimal(value["lower"]) <= Decimal(value["decimal"]) <= Decimal(value["upper"])


def test_no_cell_is_a_spreadsheet_formula(command):
    out = command("table", "=1+x", "@x", " +x", "-exp(x)", "--vary", "x=-1,-pi", "--output-format", "csv").out
    cells = [cell for row in csv.reader(io.StringIO(out)) for cell in row if cell.lstrip().startswith(tuple("=+-@"))]
    assert cells and all(Decimal(cell) < 0 for cell in cells)


def test_latex_and_markdown_keep_text_as_text(command):
    args = ("table", "|x|^2", r"\input{x}%&", "--vary", "x=1e-9", "--output-format")
    latex, markdown = command(*args, "latex").out, command(*args, "markdown").out
    assert r"\input" not in latex and r"\%\&" in latex and r"$1 \times 10^{-18}$" in latex
    assert [line.replace(r"\|", "").count("|") for line in markdown.splitlines()] == [4, 4, 4]


def test_a_range_may_end_at_another_name(command):
    out = command("table", "binomial(n, k)", "--vary", "k=0..n", "--vary", "n=1,3", "--output-format", "csv").out
    rows = [(row["n"], row["k"], row["exact"]) for row in csv.DictReader(io.StringIO(out))]
    assert rows == [(str(n), str(k), str(comb(n, k))) for n in (1, 3) for k in range(n + 1)]


def test_columns_have_names_and_conditions_keep_their_sign(command):
    columns = ("double=2*k", "vc_bound = k", "Upper 95%=k", '"risk (k=1)"=k', "k=1", "k - 1=0", "not k=1")
    header, row = command("table", *columns, "--vary", "k=1", "--output-format", "markdown").out.splitlines()[::2]
    names = ["k", "double", "vc_bound", "Upper 95%", "risk (k=1)", *columns[4:]]
    assert [cell.strip(" `") for cell in header.split("|")[1:-1]] == names
    assert row.replace("|", " ").split() == ["1", "2", "1", "1", "1", "true", "true", "false"]
    stored = command("table", *columns[:1], "k", "--vary", "k=1", "--output-format", "json").json["values"]
    assert [(value.get("name"), value["expr"]) for value in stored] == [("double", "2*k"), (None, "k")]
    assert command("table", "k=typo", "--vary", "k=1").code == 2


def test_a_rounded_bound_is_still_a_bound(command):
    args = ("table", "x/3", "x/3", "x/3", "--vary", "x=1,-2,0.75,2.9999", "--digits", 2, "--round")
    rows = [line.split()[1:] for line in command(*args, "down,nearest,up").out.splitlines()[1:]]
    assert rows == [["0.33", "0.33", "0.34"], ["-0.67", "-0.67", "-0.66"], ["0.25"] * 3, ["0.99", "1.0", "1.0"]]
    assert command(*args, "up", "--output-format", "json").json["values"][0]["decimal"] == "0.34"
    assert "2 ways for 3 columns" in command(*args, "up,down").err and command(*args, "half").code == 2


def test_a_latex_table_needs_no_package(command):
    out = command("table", "ε² ⩽ 1", "'naïve ≲ ℘ 中'=ε", "--vary", "ε=1", "--output-format", "latex").out
    assert r"\ensuremath{\varepsilon}\textsuperscript{2} \ensuremath{\leq} 1" in out
    assert r"na\"\i" in out.replace("{", "") and "ve ? ? ?" in out and out.isascii()


def test_a_bad_cell_leaves_the_rest_of_the_table(command):
    result = command("table", SIZE, "--vary", "eps=0,0.01")
    assert result.code == 2 and [line.split() for line in result.out.splitlines()[1:]] == [
        ["0", "error"],
        ["0.01", "691"],
    ]
    assert "at eps = 0: " in result.err


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        (["x"], "expected a name"),
        (["x=1", "x=2"], "x twice"),
        (["x=5..1"], "range"),
        (["x=1,,2"], "error"),
        (["pi=1"], "reserved"),
        (["x=1..1000", "y=1..1000"], "limit"),
        (["n=3", "x=0..n/2"], "at n = 3: the ends of a range must be integers"),
        (["x=0..n"], "unknown name n"),
        (["x=0..n", "n=1..x"], "given by one another"),
        (["n=0", "x=1..n"], "empty"),
        (["n=10^9", "x=1..n"], "from 1 to 100,000 integers"),
    ],
)
def test_bad_grids(command, vary, message):
    result = command("table", "x", *(word for text in vary for word in ("--vary", text)))
    assert result.code == 2 and message in result.err and not result.out


def test_explain_knows_every_name(command):
    listed = {entry["name"] for entry in command("explain", "--output-format", "json").json["entries"]}
    cited = {citation.name for area in (classes, distributions) for citation in area.CITATIONS}
    assert listed >= {*SPELLINGS.values(), *AXIOMS, *cited, "sum", "sample", "hoeffding", "pinsker"}
    assert listed >= {*NAMES, *FOLDS, *PLAIN, *BUILT, "signs", "forall", "exists", "derivative", "regularity"}


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("rectangle_bound", "condition: 4*exp(-m*eps/4) <= delta"),
        ("ln", "natural logarithm"),
        ("regularity", "No theorem, but a proviso"),
        ("lipschitz", "lipschitz(f, L)"),
        ("E", "E(T for z ~ D)"),
        ("argmin(T for w in W)", "Some minimiser"),
        ("mcdiarmid", "source: McDiarmid"),
        ("binomial_cdf(k, n, p)", "k is at most n"),
    ],
)
def test_explain_describes(command, name, said):
    assert said in command("explain", name).out


def test_explain_offers_the_nearest_name(command):
    result = command("explain", "sampel_size")
    assert result.code == 2 and "did you mean sample_size?" in result.err


def test_the_curves_are_the_bound_and_the_exact_probability():
    from pacsym.readers.formula import read_term
    from pacsym.readers.scope import Scope
    from pacsym.reports.plots.bounds import draw

    given = {name: read_term(value) for name, value in {"size": "8", "eps": "1/2", "delta": "1/16"}.items()}
    picture = draw([read_term("consistent_exact_bound")], given, read_term("3^(-m)", Scope(implicit=True)))
    curves = {line.get_label(): line.get_xydata() for line in picture.axes[0].lines}
    assert all(y == pytest.approx(8 / 2**m) for m, y in curves["consistent_exact_bound: m = 7"])
    assert all(y == pytest.approx(3**-m) for m, y in curves["exact"])


def test_plot_writes_the_same_bytes_each_time(command, write):
    for name in ("a.svg", "b.svg"):
        assert command("plot", "bounds", "rectangle_bound", "--set", "delta=0.1", "--up-to", 9, "-o", name).code == 0
    assert ElementTree.parse("a.svg").getroot().tag.endswith("svg")
    assert Path("a.svg").read_bytes() == Path("b.svg").read_bytes()


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--set", "eps=0.1", "-o", "a.txt"], "must end in"),
        (["--set", "eps=0.1", "--up-to", "2", "-o", "missing/a.svg"], "cannot write"),
        (["--set", "eps=0.1", "--set", "szie=3"], "szie"),
        (["--set", "eps=7"], "eps=7"),
        ([], "set eps, delta or both"),
    ],
)
def test_bad_plots(command, write, args, message):
    result = command("plot", "bounds", "rectangle_bound", *args)
    assert result.code == 2 and message in result.err
