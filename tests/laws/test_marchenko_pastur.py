import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.integrate import quad

import lecture_pca as lp

LAWS = [lp.MarchenkoPastur(g, v) for g in (1e-4, 0.25, 0.999, 1, 2, 50) for v in (1, 2.5)]


def integral(law, function, upto=np.inf):
    """Quadrature of the textbook density, in √t to remove the pole at γ = 1."""
    a, b = (law.variance * (1 + sign * law.gamma**0.5) ** 2 for sign in (-1, 1))

    def integrand(s):
        t = s * s
        return function(t) * np.sqrt((b - t) * (t - a)) / (np.pi * law.gamma * law.variance * s)

    ends = a**0.5, min(b, upto) ** 0.5
    bulk = quad(integrand, *ends, epsabs=1e-12, epsrel=1e-12, limit=200, complex_func=True)[0]
    return bulk + max(0, 1 - 1 / law.gamma) * function(0.0)


@pytest.mark.parametrize("law", LAWS, ids=repr)
def test_closed_forms_agree_with_quadrature(law):
    a, b = law.edges
    for t in a + (b - a) * np.array([0.01, 0.4, 0.99]):
        assert law.cdf(t) == pytest.approx(integral(law, lambda _: 1, t), abs=1e-10)
        assert law.sf(t) == pytest.approx(1 - law.cdf(t), abs=1e-12)
        step = 1e-6 * (b - a)
        assert law.pdf(t) == pytest.approx((law.cdf(t + step) - law.cdf(t - step)) / (2 * step))
    assert law.mean() == pytest.approx(integral(law, lambda t: t))
    assert law.var() == pytest.approx(integral(law, lambda t: (t - law.mean()) ** 2))
    for z in (-0.5, b + 0.1, 1 + 0.5j, 1 - 0.5j, 1e9):
        assert law.stieltjes(z) == pytest.approx(
            integral(law, lambda t, z=z: 1 / (t - z)), rel=1e-7
        )


@pytest.mark.parametrize("law", LAWS, ids=repr)
def test_quantiles_invert_the_cdf(law):
    tails = np.logspace(-9, -1, 30)
    levels = law.atom + (1 - law.atom) * np.r_[tails, np.linspace(0, 1, 99), 1 - tails]
    assert_allclose(law.cdf(law.ppf(levels)), levels, rtol=0, atol=1e-11)
    assert tuple(law.ppf([0, 1])) == law.support()
    assert law.cdf([-np.inf, -1, np.inf]).tolist() == [0, 0, 1]
    assert law.sf([-np.inf, -1, np.inf]).tolist() == [1, 1, 0]
    assert not law.pdf([-1, np.inf]).any()
    assert np.isnan([law.pdf(np.nan), law.cdf(np.nan), law.ppf(np.nan)]).all()


def test_the_atom():
    law = lp.MarchenkoPastur(2)
    assert (law.cdf(0), law.cdf(10), law.ppf(0.3), law.pdf(0)) == (0.5, 1, 0, 0)
    assert law.stieltjes(0.1) == pytest.approx(integral(law, lambda t: 1 / (t - 0.1)))


@pytest.mark.parametrize("gamma", [0.5, 1, 2])
def test_draws_have_the_right_mean(gamma):
    draws = lp.MarchenkoPastur(gamma).rvs(20_000, rng=0)
    assert abs(draws.mean() - 1) < 4 * np.sqrt(gamma / len(draws))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: lp.MarchenkoPastur(0), "gamma"),
        (lambda: lp.MarchenkoPastur(np.nan), "gamma"),
        (lambda: lp.MarchenkoPastur(1, -1), "variance"),
        (lambda: lp.MarchenkoPastur(1).ppf(95), "between 0 and 1"),
        (lambda: lp.MarchenkoPastur(1).stieltjes(2), "not defined on the support"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
