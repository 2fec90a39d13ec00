from types import SimpleNamespace

import pytest

from pacsym.algebra import backstop


class SlowedSolver:
    """Needs some processor time, and gets a share of the clock's."""

    def __init__(self, needs, share):
        self.needs, self.share, self.clock, self.processor = needs, share, 0.0, 0.0

    def set(self, name, milliseconds):
        self.limit = milliseconds / 1000

    def check(self):
        passed = min(self.limit, self.needs / self.share)
        self.clock, self.processor = self.clock + passed, self.processor + passed * self.share
        return "unsat" if passed < self.limit else "unknown"


@pytest.mark.parametrize("share", [1, 0.3, 0.01])
@pytest.mark.parametrize(("needs", "answer"), [(0.6, "unsat"), (5, "unknown")])
def test_the_answer_does_not_depend_on_the_load(share, needs, answer, monkeypatch):
    solver = SlowedSolver(needs, share)
    clocks = SimpleNamespace(monotonic=lambda: solver.clock, process_time=lambda: solver.processor)
    monkeypatch.setattr(backstop, "time", clocks)
    assert backstop.check_within(solver, 1) == answer
    assert solver.processor < 2
