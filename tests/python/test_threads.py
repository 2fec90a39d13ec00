"""Calls from several threads at once give what one thread gets."""

import sys
from concurrent.futures import ThreadPoolExecutor

import flint
import pytest
from scipy import stats

import pacsym as ps
from pacsym.terms.term import call, number


@pytest.fixture
def pool():
    """Threads that change places as often as Python allows."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    with ThreadPoolExecutor(4) as threads:
        yield threads
    sys.setswitchinterval(usual)


def work(k):
    family = ps.family("a, b", "x", f"a*x^2 + b*x >= {k}")
    return (
        ps.binomial_upper(k, 100, 0.05, digits=20 * k).decimal,
        ps.bayes_error(ps.mixture(ps.Normal(k, 1), ps.Normal(0, 1), 0.5), digits=100 - k),
        [each.hypothesis(1) for each in ps.vc(family, [1, 2]).witness],
    )


def test_values_do_not_depend_on_other_threads(pool):
    precision = flint.ctx.prec
    found = list(pool.map(work, range(1, 13)))
    assert flint.ctx.prec == precision
    for k, (limit, error, labels) in enumerate(found, 1):
        assert limit == work(k)[0]
        assert (float(limit), float(error)) == pytest.approx(
            (stats.beta.isf(0.05, k + 1, 100 - k), stats.norm.sf(k / 2))
        )
        assert labels == [False, True, False, True]


def test_equal_terms_are_one_object_in_every_thread(pool):
    made = list(pool.map(lambda _: [call("exp", number(7_000_000 + i)) for i in range(2000)], range(4)))
    assert all(a is b is c is d for a, b, c, d in zip(*made, strict=True))


def test_proving_from_two_threads(pool):
    verdicts = pool.map(lambda claim: ps.prove(claim, timeout=30).verdict, ["1 - x <= exp(-x)", "x <= x^2"])
    assert list(verdicts) == ["proved", "refuted"]
