"""What each step is given, with verdicts dictated by the test in place of the search."""

from dataclasses import dataclass, field

import pytest

from pacsym.checking.entry import check_paths
from pacsym.checking.library import library_blocks, library_names
from pacsym.checking.results import Solved, StepResult
from pacsym.checking.run import WINDOW
from pacsym.readers.formula import read_condition
from pacsym.readers.scope import Scope
from pacsym.terms.printing import show


@dataclass
class Dictated:
    verdicts: dict = field(default_factory=dict)  # by statement; the others are proved
    derivation: tuple = ()  # the solution, then the steps
    asked: list = field(default_factory=list)
    cache = None

    def decide(self, step, question):
        yield from ()
        self.asked.append(question.problem)
        return StepResult(step, self.verdicts.get(show(step.claim), "proved"), ""), True

    def invert(self, step, question):
        yield from ()
        solution, *claims = (read_condition(text, Scope(implicit=True)) for text in self.derivation)
        return Solved(step, tuple(claims), solution, False), ""


@pytest.fixture
def run(write):
    def run(text, *dictated):
        method = Dictated(*dictated)
        return check_paths([write("t.pac", text)], method)[0], method.asked

    return run


def stated(theorems):
    return {theorem.name: show(theorem.claim) for theorem in theorems}


CHAIN = "theorem t\ncalc 1\n<= 2\n< 3\nclaim 4 = 4"


def test_a_proved_chain_gives_its_links_and_its_ends(run):
    assert stated(run(CHAIN)[1][-1].earlier) == {"t": "1 <= 2", "t.2": "2 < 3", "t.1-2": "1 < 3"}


@pytest.mark.parametrize("verdict", ["refuted", "undefined", "vacuous", "unknown"])
def test_a_step_that_is_not_proved_is_no_fact(run, verdict):
    _, asked = run(CHAIN + "\ntheorem u\nclaim 5 = 5 by t", {"1 <= 2": verdict})
    assert stated(asked[-2].earlier) == {"t.2": "2 < 3"}
    assert stated(asked[-1].theorems) == {"t.2": "2 < 3", "t.3": "4 = 4"}


def test_a_long_block_gives_each_step_a_bounded_number_of_facts(run):
    _, asked = run("".join(f"claim {k} = {k}\n" for k in range(3 * WINDOW)))
    assert max(len(problem.earlier) for problem in asked) == WINDOW


def test_an_unknown_step_is_tried_again_with_the_blocks_before_it_only(run):
    text = "theorem a\nclaim 1 = 1\nerratum x\nclaim 0 = 0\ntheorem b\nclaim 2 = 2\ntheorem c\nclaim 3 = 3"
    _, asked = run(text, {"2 = 2": "unknown"})
    assert [stated(p.theorems) for p in asked if show(p.claim) == "2 = 2"] == [{}, {"a": "1 = 1"}]


def test_a_used_theorem_keeps_its_assumptions_and_an_axiom_cites_itself(run, write):
    write("sub/far.pac", 'axiom deep\nsource "a book"\nassume y > 0\nclaim y > -1')
    write("sub/near.pac", 'use "far.pac"\ntheorem t\nassume x > 1\nclaim x > 0')
    report, asked = run('use "sub/near.pac"\ntheorem t\nclaim 1 = 1')
    assert [(t.name, show(t.assumptions[0]), set(t.cites)) for t in asked[-1].theorems] == [
        ("deep", "y > 0", {"deep"}),
        ("t", "x > 1", set()),
    ]
    assert [step.file for step in report.steps] == ["t.pac"]


def test_a_theorem_may_take_a_library_name(run):
    name = next(iter(library_blocks()))
    _, asked = run(f"theorem {name}\nclaim 1 = 1\ntheorem u\nclaim 2 = 2 by {name}")
    assert (stated(asked[-1].theorems), asked[-1].hints) == ({f"{name}'": "1 = 1"}, (f"{name}'",))


def test_a_hint_names_an_earlier_theorem(run):
    report, _ = run(
        "theorem first\nclaim 1 = 1 by second\ntheorem second\nclaim 2 = 2\ntheorem u\nclaim 3 = 3 by secnod"
    )
    assert [error.place.line for error in report.errors] == [2, 6]
    assert "did you mean second" in report.errors[1].message
    assert [step.theorem for step in report.steps] == ["second"]


def test_a_circular_use_is_refused(run, write):
    write("other.pac", 'use "t.pac"\nclaim 2 = 2')
    report, _ = run('use "other.pac"\nclaim 1 = 1')
    assert "t.pac -> other.pac -> t.pac" in report.errors[0].message


@pytest.mark.parametrize(
    ("kind", "verdicts", "code"),
    [
        ("theorem", "proved proved", 0),
        ("theorem", "proved unknown", 3),
        ("theorem", "unknown refuted", 1),
        ("theorem", "proved undefined", 1),
        ("theorem", "vacuous vacuous", 1),
        ("erratum", "proved refuted", 0),
        ("erratum", "unknown undefined", 0),
        ("erratum", "proved proved", 1),
        ("erratum", "unknown vacuous", 1),
        ("erratum", "proved unknown", 3),
    ],
)
def test_exit_codes(run, kind, verdicts, code):
    report, _ = run(f"{kind} t\nclaim 1 = 1\nclaim 2 = 2", dict(zip(("1 = 1", "2 = 2"), verdicts.split(), strict=True)))
    assert (report.exit_code, bool(report)) == (code, code == 0)


def test_a_derivation_that_does_not_reach_its_solution_gives_none(run):
    text, step = "let x : real\nsolve 2*x > 2 for x", "2*x > 2 <=> x > 1"
    report, _ = run(text, {}, ("x > 1", step))
    assert (len(report.steps), show(report.solved[0].solution)) == (1, "x > 1")
    report, _ = run(text, {"2*x > 2 <=> x > 5": "refuted"}, ("x > 5", step))
    assert (report.exit_code, report.solved[0].solution) == (1, None)
    report, _ = run(text, {"2*x > 2 <=> x > 5": "refuted"}, ("x > 5", "x > 5 => 2*x > 2"))
    assert report.solved[0].solution is None


def test_the_names_of_the_library_are_found_without_parsing_it():
    assert library_names() == tuple(library_blocks())
