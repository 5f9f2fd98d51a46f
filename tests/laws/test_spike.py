import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import lecture_pca as lp


@given(st.floats(0.01, 20), st.floats(1.01, 50))
def test_the_eigenvalue_solves_the_secular_equation_and_can_be_inverted(gamma, multiple):
    model = lp.SpikeModel(multiple * gamma**0.5, gamma)
    value = model.eigenvalue
    assert model.snr * (-1 - value * lp.MarchenkoPastur(gamma).stieltjes(value)) == pytest.approx(1)
    assert lp.SpikeModel.from_eigenvalue(value, gamma).snr == pytest.approx(model.snr)


@pytest.mark.parametrize("snr", [0, 0.3, 0.5])
def test_up_to_the_threshold_there_is_only_noise(snr):
    model = lp.SpikeModel(snr, 0.25)
    assert (model.threshold, model.eigenvalue, model.overlap, model.angle) == (0.5, 2.25, 0, 90)
    assert not model.is_detectable
    assert lp.SpikeModel.from_eigenvalue(2.0, 0.25).snr == 0


@pytest.mark.parametrize("gamma", [0.5, 2])
def test_samples_reach_the_limits(gamma):
    model, n = lp.SpikeModel(4, gamma), 200
    fits = [lp.pca(model.sample(n, rng=seed), 1) for seed in range(30)]
    draws = np.array(
        [[f.eigenvalues[0], (f.components[0] @ model.direction(n)) ** 2] for f in fits]
    )
    errors = draws.std(axis=0, ddof=1) / np.sqrt(len(draws))
    assert np.all(np.abs(draws.mean(axis=0) - [model.eigenvalue, model.overlap]) < 4 * errors)


def test_one_seed_keeps_the_noise_as_the_strength_changes():
    weak, strong = (lp.SpikeModel(r, 0.3).sample(10, rng=1, direction=[2, 0, 0]) for r in (0, 9))
    assert_allclose(weak[:, 1:], strong[:, 1:])
    assert not np.allclose(weak[:, 0], strong[:, 0])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: lp.SpikeModel(-1, 1), "snr"),
        (lambda: lp.SpikeModel(1, 0), "gamma"),
        (lambda: lp.SpikeModel(1, 0.01).sample(10), "too small"),
        (lambda: lp.SpikeModel(1, 0.5).sample(10, direction=[1, 0]), "length 5"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
