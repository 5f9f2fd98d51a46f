"""Tables on which other tools mislead, and the answer that the report must give."""

import numpy as np
import pandas as pd
import pytest

import lecture_pca as lp
from benchmarks.own_data import CLEAN, FAULTY
from lecture_pca.reports.diagnosis import default_draws
from lecture_pca.reports.directions import TIE, estimated_overlap


def diagnose(data):
    return lp.diagnose(data, n_resamples=99)


def noise(n=200, p=50, seed=0):
    return np.random.default_rng(seed).standard_normal((n, p))


def named(values):
    return pd.DataFrame(values).add_prefix("x")


def only_finding(report, kind, *, serious=True):
    (finding,) = report.findings
    assert (finding.kind, finding.serious) == (kind, serious)
    assert (report.n_components is None) == serious
    assert report.headline.startswith("No count can be trusted") == serious
    assert f"Chapter {finding.chapter}" in finding.message
    return finding


@pytest.fixture(scope="module")
def f3():
    return named(lp.simulation.factor_table(rng=0))


def test_three_factors(f3):
    report = diagnose(f3)
    assert report.headline.startswith("3 components stand out from the noise.")
    assert report.findings == ()
    eigenvalues, vectors = np.linalg.eigh(f3.corr())
    np.testing.assert_allclose(report.eigenvalues, eigenvalues[::-1])
    customary = (vectors * np.sqrt(eigenvalues))[:, :-4:-1]
    np.testing.assert_allclose(report.loadings.abs(), np.abs(customary), atol=1e-10)
    np.testing.assert_allclose(report.scores.var(), eigenvalues[:-4:-1])
    assert report.components[1].mixes_with  # the three are equally strong


@pytest.mark.parametrize("table", [noise(), noise(200, 10) * np.arange(1, 11), noise(30, 400)])
def test_noise_in_any_units_has_no_component(table):
    report = diagnose(table)
    assert (report.n_components, report.parallel.n_components) == (0, 0)
    assert report.headline.startswith("No component stands out")
    assert report.scores.shape == (len(table), 0)


def test_a_borderline_factor_has_one_answer_and_is_a_close_call():
    signal = noise(200, 1, seed=1) * np.ones(50)
    tables = (noise() + loading * signal for loading in np.arange(0.08, 0.2, 0.002))
    table = next(t for t in tables if lp.choose_rank(t).n_components)
    first, second = diagnose(table), diagnose(table)
    assert first.to_dict() == second.to_dict()
    assert "close call" in first.headline
    assert first.components[0].direction != "sharp"


def test_the_market_shadows_its_sectors():
    report = diagnose(lp.simulation.market_table(rng=0))
    assert (report.n_components, report.parallel.n_components) == (4, 1)
    assert "1 major and 3 minor" in report.headline
    assert "shadowing" in report.to_dict()["comparison"]


def test_loud_rows_fool_only_parallel_analysis():
    table = noise()
    table[:20] *= 3
    report = diagnose(table)
    assert report.n_components == 0
    assert report.parallel.n_components > 5
    assert "times as noisy" in report.to_dict()["comparison"]


@pytest.mark.parametrize("memory", [1, 0.5, -0.5])
def test_dependent_rows(memory):
    table = noise(250, 30)
    for i in range(1, 250):
        table[i] += memory * table[i - 1]
    report = diagnose(table)
    only_finding(report, "dependent rows")
    assert "rows depend on each other" in report.headline
    assert "Neither count is reliable" in report.methods


def test_a_close_call_is_reported_even_when_no_more_can_be_tested():
    headline = lp.diagnose(lp.datasets.usarrests()).headline
    assert "component 2 narrowly passed" in headline and "too small to test for more" in headline


@pytest.mark.parametrize("name", ["iris", "wine", "usarrests"])
def test_real_tables_sorted_by_group_or_name_get_a_count(name):
    assert diagnose(getattr(lp.datasets, name)()).n_components >= 1


def test_rows_of_a_missing_value_code_are_pointed_to():
    table = noise(200, 20)
    table[[4, 70, 130]] = -99
    finding = only_finding(diagnose(table), "missing-value code")
    assert "no. 5, no. 71 and no. 131" in finding.message
    assert "--missing=-99" in finding.message


def test_a_nine_on_a_scale_of_five_is_a_code_but_the_end_of_a_scale_is_not(f3):
    answers = (f3 + 3).round().clip(1, 5)
    only_finding(diagnose(answers.mask(noise(300, 12, seed=5) > 2, 9)), "missing-value code")
    for scale in (answers.clip(2, 4) - 3, answers + 4, answers + 94):
        assert diagnose(scale).trustworthy


def test_outlying_rows_are_named():
    table = named(noise(200, 20)).rename("P{}".format)
    table.iloc[[7, 90]] += 20
    finding = only_finding(diagnose(table), "outlying rows")
    assert "'P7'" in finding.message
    assert "'P90'" in finding.message


def test_a_slipped_decimal_point_is_named(f3):
    table = f3 + 10
    table.iloc[16, 2] *= 10
    assert "no. 17" in diagnose(table).findings[0].message


@pytest.mark.parametrize("copy", [lambda x: x, lambda x: (32 - 1.8 * x).round(2)])
def test_a_copied_column_is_named(copy):
    table = named(noise())
    report = diagnose(table.assign(again=copy(table.x3)))
    only_finding(report, "copied column")
    assert "'again' is a copy of 'x3'" in report.headline


def test_one_copy_cannot_matter_in_a_wide_table():
    table = named(noise(30, 400))
    only_finding(diagnose(table.assign(again=-table.x3)), "copied column", serious=False)


def test_a_total_column():
    table = named(noise(200, 10))
    exact = diagnose(table.assign(total=table.sum(axis=1)))
    assert "'total'" in only_finding(exact, "derived column", serious=False).message
    assert exact.n_components == 0
    gappy = diagnose(table.assign(total=table.sum(axis=1)).round(2).mask(noise(200, 11, 1) > 1.6))
    assert "'total'" in only_finding(gappy, "derived column").title


def test_a_table_pasted_twice_counts_as_once(f3):
    report = diagnose(pd.concat([f3, f3], ignore_index=True))
    np.testing.assert_allclose(report.eigenvalues, diagnose(f3).eigenvalues)
    assert "300 samples (no. 301" in " ".join(report.notes)


def test_the_methods_name_every_setting(f3):
    methods = lp.diagnose(f3, alpha=0.01, n_resamples=199, rng=7).methods
    for setting in [
        "n = 300",
        "p = 12",
        "correlation matrix",
        "permutation null",
        "199 draws",
        "level 0.01",
        "seed 7",
        lp.__version__,
    ]:
        assert setting in methods


def test_gaps_cost_no_rows_and_the_input_is_unchanged(f3):
    gappy = f3.mask(np.random.default_rng(0).random(f3.shape) < 0.1)
    before = gappy.copy()
    report = diagnose(gappy)
    assert (report.n_components, len(report.scores)) == (3, 300)
    assert f"Missing: {gappy.isna().to_numpy().sum()} cells" in " ".join(report.notes)
    assert "imputation" in report.methods
    pd.testing.assert_frame_equal(gappy, before)


def test_labels_and_useless_columns_are_set_aside_aloud(f3):
    table = f3.assign(id=f3.index + 1, site="north", tenth=0.1, blank=np.nan).convert_dtypes()
    report = diagnose(table)
    assert (report.n_components, list(report.table)) == (3, list(f3))
    for name in ("'id'", "'site'", "'tenth'", "'blank'"):
        assert name in " ".join(report.notes)


def test_a_table_without_noise():
    report = diagnose(noise(50, 2) @ noise(2, 8, seed=1))
    assert report.n_components == 2
    assert "no noise" in report.to_html()


def test_matrices_are_not_samples(f3, tmp_path):
    lower = np.tri(12, dtype=bool)
    distances = lp.datasets.eurodist()
    for matrix, kind in [
        (f3.corr().round(2), "correlation"),
        (f3.corr().where(lower), "correlation"),
        (f3.cov(), "covariance"),
        (distances, "distance"),
        (distances.where(np.tri(21, k=-1, dtype=bool)), "matrix"),
    ]:
        matrix.to_csv(tmp_path / "matrix.csv")
        for data in (matrix, tmp_path / "matrix.csv"):
            with pytest.raises(ValueError, match=f"{kind}.* not a table of samples"):
                diagnose(data)
    assert diagnose(noise(12, 12)).trustworthy


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (noise(3, 4), "at least 5 rows"),
        (noise(30, 1), "2 numeric columns"),
        (np.ones((30, 4)), "never changes"),
        (np.empty((0, 3)), "at least 5 rows"),
        ([1, 2, 3], "2-D"),
        ([[1, 2], [3]], "same length"),
        ([[1, 2], [3, "oops"], [4, 1]], "no. 2, column 'column 2': 'oops'"),
        ([[1, 2], [np.inf, 4]], "not a finite number"),
        (np.broadcast_to(0.0, (4000, 4000)), "limit for its shorter side"),
        (np.broadcast_to(0.0, (10**7, 500)), "limit is 20,000,000"),
    ],
)
def test_bad_input(data, message):
    with pytest.raises(ValueError, match=message):
        diagnose(data)


def test_draws_fall_with_size_but_can_always_reach_the_level():
    assert [default_draws(2800, 25), default_draws(100_000, 50)] == [999, 99]
    assert 1 / (default_draws(100_000, 50, alpha=0.001) + 1) < 0.001


@pytest.mark.parametrize("gamma", [0.25, 3])
def test_the_overlap_reduces_to_the_spike_formula(gamma):
    n, model = 2001, lp.SpikeModel(3, gamma)
    size = round(min(gamma, 1) * (n - 1))
    bulk = lp.MarchenkoPastur(gamma).ppf(1 - (np.arange(size - 1) + 0.5) / (gamma * (n - 1)))
    overlap = estimated_overlap(np.append(model.eigenvalue, bulk), 0, [], n)
    assert overlap == pytest.approx(model.overlap, abs=0.002)


def test_equal_eigenvalues_count_as_tied_in_95_per_cent_of_samples():
    samples = np.random.default_rng(0).standard_normal((4000, 100, 2))
    small, large = np.linalg.eigvalsh(samples.mT @ samples).T
    assert np.mean(np.log(large / small) < TIE / 10) == pytest.approx(0.95, abs=0.012)


@pytest.mark.slow
@pytest.mark.parametrize("name", CLEAN)
def test_sound_tables_are_seldom_refused_a_count(name):
    rng = np.random.default_rng(1)
    assert (
        sum(not lp.diagnose(CLEAN[name](rng), n_resamples=19).trustworthy for _ in range(40)) <= 2
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", FAULTY)
def test_faulty_noise_is_seldom_given_components(name):
    rng = np.random.default_rng(1)
    assert (
        sum(bool(lp.diagnose(FAULTY[name](rng), n_resamples=19).n_components) for _ in range(20))
        <= 2
    )


@pytest.mark.slow
def test_noise_gives_zero_in_about_95_per_cent_of_tables():
    counts = [lp.diagnose(noise(seed=seed), n_resamples=19).n_components for seed in range(200)]
    assert counts.count(0) >= 180
