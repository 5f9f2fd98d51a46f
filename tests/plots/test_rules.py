import numpy as np
import pytest
from matplotlib.figure import Figure

import lecture_pca as lp
from lecture_pca.plots import rules

rng = np.random.default_rng(0)
TABLES = {
    "none": rng.standard_normal((60, 8)),
    "market": lp.simulation.market_table(1000, rng=rng),
    "exact": rng.standard_normal((40, 2)) @ rng.standard_normal((2, 9)),
}


@pytest.mark.parametrize(("name", "kept"), [("none", 0), ("market", 4), ("exact", 2)])
def test_evidence_marks_the_kept_components(name, kept):
    result = lp.choose_rank(TABLES[name])
    ax = rules.evidence(result, ax=Figure().subplots())
    ax.figure.draw_without_rendering()
    lines = {line.get_label(): line.get_ydata() for line in ax.lines}
    assert len(lines.get(f"kept ({kept})", [])) == kept
    assert ("threshold" in lines) == (name != "exact")
    assert np.sum(lines["rescaled table"] > lines.get("threshold", [0])[0]) == kept


def test_scorecard_matches_rules_by_name():
    shares = {"$a": {"x": 1.0, "y": 0.25}, "b": {"y": 0.5, "x": 0.0}}
    ax = rules.scorecard(shares, ax=Figure().subplots())
    ax.figure.draw_without_rendering()
    assert [text.get_text() for text in ax.texts] == ["100%", "25%", "0%", "50%"]
