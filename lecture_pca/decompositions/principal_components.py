"""Principal component analysis (Chapters 1 and 2)."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..support.display import MAX_ROWS, Summarised, Summary, counted, listed
from ..support.types import FloatArray
from ..support.validation import Table, as_table, check_count
from .centring import centre
from .spectrum import GRAM_FLOOR, fixed_signs, gram, leading_eigenpairs


@dataclass(frozen=True, eq=False, repr=False)
class PCA(Summarised):
    """The first k principal components of a table with n rows and p columns."""

    mean: FloatArray
    """The p column means."""
    scale: FloatArray
    """What each centred column was divided by: its standard deviation if `scaled`, or else 1."""
    components: FloatArray
    """The k × p loadings: orthonormal rows, each with its largest entry positive."""
    eigenvalues: FloatArray
    """The variance along each component (divisor n − 1), descending."""
    scores: FloatArray
    """The n × k coordinates of the samples along the components."""
    total_variance: float
    """The sum of all the eigenvalues, kept or not."""
    scaled: bool
    """Whether this is the PCA of the correlation matrix rather than the covariance matrix."""
    constant_columns: tuple[str, ...]
    """The columns that do not vary. A scaled PCA leaves them out, with loadings of zero."""
    feature_names: tuple[str, ...] | None
    """The column labels, if the table had any."""
    _index: Any = field(default=None)

    @property
    def n_components(self) -> int:
        """The number k of components."""
        return len(self.eigenvalues)

    @property
    def explained_variance_ratio(self) -> FloatArray:
        """Each component's share of the total variance."""
        return self.eigenvalues / self.total_variance

    @property
    def sample_names(self) -> tuple[str, ...] | None:
        """The row labels, if the table had any."""
        return Table(self.scores, index=self._index).rows

    @property
    def matrix_name(self) -> str:
        """Which matrix the eigenvalues belong to: "correlation" or "covariance"."""
        return "correlation" if self.scaled else "covariance"

    def transform(self, new: ArrayLike) -> FloatArray:
        """The scores of new samples, one per row. Labelled columns are matched by name."""
        table = as_table(new, name="new", min_rows=1)
        values = table.values
        if self.feature_names and table.columns and table.columns != self.feature_names:
            values = values[:, _positions(self.feature_names, table.columns)]
        if values.shape[1] != len(self.mean):
            raise ValueError(
                f"new has {counted(values.shape[1], 'column')}, but the PCA has {len(self.mean)}."
            )
        return (values - self.mean) / self.scale @ self.components.T

    def reconstruct(self, n_components: int | None = None) -> FloatArray:
        """The table rebuilt, in its own units, from all the components or the first few."""
        kept = self if n_components is None else self.truncate(n_components)
        return kept.scores @ kept.components * self.scale + self.mean

    def truncate(self, n_components: int) -> "PCA":
        """The same PCA with only its first `n_components`."""
        k = check_count(n_components, "n_components", maximum=self.n_components)
        return replace(
            self,
            components=self.components[:k],
            eigenvalues=self.eigenvalues[:k],
            scores=self.scores[:, :k],
        )

    def constant_notes(self) -> list[str]:
        """A sentence that names the constant columns, if there are any."""
        names = self.constant_columns
        fate = "left out" if self.scaled else "with no part in the result"
        return [f"Constant columns, {fate}: {listed(names)}."] if names else []

    def summary(self) -> Summary:
        shares = self.explained_variance_ratio[:MAX_ROWS]
        rows = [
            (j + 1, f"{self.eigenvalues[j]:.4g}", f"{share:.1%}", f"{total:.1%}")
            for j, (share, total) in enumerate(zip(shares, shares.cumsum(), strict=True))
        ]
        notes = [f"The first {MAX_ROWS} are shown."] if self.n_components > MAX_ROWS else []
        return Summary(
            f"PCA of the {self.matrix_name} matrix of a {len(self.scores)} × {len(self.mean)} "
            f"table: {counted(self.n_components, 'component')}",
            ("component", "eigenvalue", "share", "cumulative"),
            rows,
            notes + self.constant_notes(),
        )


def pca(data: ArrayLike | Table, n_components: int | None = None, *, scale: bool = False) -> PCA:
    """Find the directions of greatest variance: the eigenvectors of YᵀY/(n − 1).

    `data` has one sample per row, and Y is `data` centred. With `scale=True` each column is also
    divided by its standard deviation. By default all min(n − 1, p) components are returned.
    """
    table = as_table(data)
    centred = centre(table, scale=scale)
    n, p = table.values.shape
    left_out = centred.constant & bool(scale)
    k = _component_count(n_components, n, p - int(left_out.sum()))

    if left_out.any():
        components = np.zeros((k, p))
        squares, components[:, ~left_out], scores = _decompose(centred.values[:, ~left_out], k)
    else:
        squares, components, scores = _decompose(centred.values, k)
    return PCA(
        mean=centred.mean,
        scale=centred.scale,
        components=components,
        eigenvalues=squares / (n - 1),
        scores=scores,
        total_variance=float(centred.variances.sum()),
        scaled=bool(scale),
        constant_columns=tuple(map(table.column_name, np.flatnonzero(centred.constant).tolist())),
        feature_names=table.columns,
        _index=table.index,
    )


def _decompose(centred: FloatArray, k: int) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Y's k largest squared singular values, its right singular vectors as rows, and scores."""
    n, p = centred.shape
    if k == 0:
        return np.empty(0), np.empty((0, p)), np.empty((n, 0))
    squares, vectors = leading_eigenpairs(gram(centred), k)
    scores = None
    if squares[-1] < GRAM_FLOOR * squares[0]:
        # Y = QR has the singular values and right vectors of the small matrix R.
        reduced = np.linalg.qr(centred, mode="r") if n > p else centred
        _, singular_values, axes = np.linalg.svd(reduced, full_matrices=False)
        squares, axes = singular_values[:k] ** 2, axes[:k]
    elif n >= p:
        axes = vectors.T.copy()
    else:
        # The vectors of a wide table are the left ones: vⱼ = Yᵀuⱼ / sⱼ, and the scores are sⱼuⱼ.
        axes, scores = (vectors / np.sqrt(squares)).T @ centred, vectors * np.sqrt(squares)
    signs = fixed_signs(axes)
    axes *= signs[:, None]
    return squares, axes, centred @ axes.T if scores is None else scores * signs


def _component_count(n_components: int | None, n: int, p: int) -> int:
    most = min(n - 1, p)
    k = most if n_components is None else check_count(n_components, "n_components")
    if k > most:
        raise ValueError(
            f"n_components is {k}, but {n} centred rows and {counted(p, 'usable column')} have "
            f"at most {counted(most, 'component')}."
        )
    return k


def _positions(wanted: tuple[str, ...], given: tuple[str, ...]) -> list[int]:
    counts = Counter(given)
    unmatched = [name for name, count in Counter(wanted).items() if counts[name] * count != 1]
    if unmatched:
        raise ValueError(f"These columns are missing from new, or repeated: {listed(unmatched)}.")
    position = {name: j for j, name in enumerate(given)}
    return [position[name] for name in wanted]
