import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import lecture_pca as lp
from lecture_pca.support.validation import as_table


def frame(**columns):
    return pd.DataFrame({"a": [1.0, 2, 4], **columns}, index=["x", "y", "z"])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ([1, 2, 3], r"2-D table with one sample per row, but its shape is \(3,\)"),
        (np.zeros((2, 2, 2)), "2-D"),
        ("table.csv", "use lecture_pca.read_table"),
        ([[1, 2]], "at least 2 rows"),
        (np.zeros((3, 0)), "no columns"),
        ([[1, 2], [3]], "same length"),
        ([[1, 2], [3, "four"]], r"text \('four'\) at row 1, column 1"),
        (frame(b=["p", "q", "r"]), "text .* at row x, column b"),
        (frame(b=pd.date_range("2020", periods=3)), "a Timestamp"),
        (
            frame(b=[1, np.nan, np.nan]),
            r"missing value \(NaN\) at row y, column b, and 1 more.*Drop",
        ),
        (frame(b=pd.array([1, 2, None], dtype="Int64")), "missing value .* row z, column b"),
        (frame(b=[1, 2, np.inf]), "infinite value at row z, column b"),
        (np.ma.masked_equal([[1, 2], [3, -99]], -99), "missing value .* row 1, column 1"),
        (np.ones((2, 2), dtype=complex), "real numbers"),
        (scipy.sparse.eye_array(3), "toarray"),
    ],
)
def test_bad_input_names_its_cause(data, cause):
    with pytest.raises(ValueError, match=cause):
        as_table(data)


def test_columns_of_mixed_numeric_types_become_floats():
    table = as_table(frame(b=[True, False, True], c=pd.array([1, 2, 3], dtype="Int64")))
    assert table.values.tolist() == [[1, 1, 1], [2, 0, 2], [4, 1, 3]]


def test_labels_stay_text_in_jupyter():
    html = lp.pca(frame(**{"<b>$x$": 1}))._repr_html_()
    assert "&lt;b&gt;" in html
    assert "$x$" not in html


def test_the_bare_library_loads_no_plotting_pandas_or_jupyter():
    script = (
        "import sys, lecture_pca as lp; lp.parallel_analysis([[1, 2], [2, 1], [4, 4]]); "
        "print({'matplotlib', 'pandas', 'IPython', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
