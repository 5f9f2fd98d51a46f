"""The Tracy–Widom distribution function F, from its definition as a Fredholm determinant.

With K the operator on L²(0, ∞) whose kernel is Ai(s + x + y),

    F(s) = det(I − K^β) = ∏ (1 − κ^β)   over the eigenvalues κ of K,   for β = 1 and 2.

Gauss–Legendre quadrature turns K into a small symmetric matrix (Bornemann, 2010). The functions
here return log(−log F), from which F and 1 − F both follow with their relative accuracy intact.
"""

import numpy as np
from numpy.polynomial import Chebyshev
from numpy.polynomial.legendre import leggauss
from scipy.special import airy, kve

from ..support.types import FloatArray

_NODES = 28
# One polynomial between each pair of joints. Left of the first, F < 1e-8 and the top κ is so near
# 1 that 1 − κ has lost half its digits: the tail expansion takes over.
_JOINTS = (-7.0, -3.0, 2.0, 10.0, 36.0, 112.0)
_DEGREE = 22
_ZETA_PRIME_AT_MINUS_ONE = -0.16542114370045094


def _decay(x: FloatArray) -> FloatArray:
    """The exponent in Ai(x) ≈ exp(−⅔ x^1.5), and 0 where Ai oscillates."""
    return 2 / 3 * np.maximum(x, 0) ** 1.5


def _magnified_airy(x: FloatArray, log_factor: FloatArray) -> FloatArray:
    """Ai(x) exp(log_factor), even where Ai(x) alone would underflow."""
    values = np.empty_like(x)
    far = x > 2
    exponent = _decay(x[far])
    values[~far] = airy(x[~far])[0]
    values[far] = np.sqrt(x[far] / 3) / np.pi * kve(1 / 3, exponent)
    return values * np.exp(log_factor - np.where(far, _decay(x), 0))


def from_determinant(s: FloatArray, beta: int) -> FloatArray:
    """log(−log F(s)) for a vector of s ≥ −7, with one small eigenvalue problem for each."""
    start = s[:, None]
    # Cut the half-line where Ai has fallen by a further exp(−16): the error is the square of that.
    length = (1.5 * (_decay(start) + 16)) ** (2 / 3) - start
    nodes, weights = leggauss(_NODES)
    x, root_weights = length * (nodes + 1) / 2, np.sqrt(length * weights / 2)

    # Far to the right −log(1 − κ^β) is κ^β to the last bit, so K can be magnified out of reach of
    # underflow, and the factor taken out again at the end.
    log_factor = np.maximum(_decay(s) - 40, 0)
    i, j = np.tril_indices(_NODES)
    kernel = _magnified_airy(start + x[:, i] + x[:, j], log_factor[:, None])
    matrices = np.zeros((len(s), _NODES, _NODES))
    matrices[:, i, j] = root_weights[:, i] * kernel * root_weights[:, j]
    kappa = np.linalg.eigvalsh(matrices, UPLO="L")
    return np.log(-np.log1p(-(kappa**beta)).sum(axis=1)) - beta * log_factor


def from_left_tail(s: FloatArray, beta: int) -> FloatArray:
    """log(−log F(s)) for s ≤ −7, by the expansion at −∞: F has six right digits or more.

    The constants are those of Baik, Buckingham and DiFranco (2008). The powers of 1/x come from
    integrating the series of q, the Hastings–McLeod solution of Painlevé II, term by term.
    """
    x = -s
    constant = np.log(2) / 24 + _ZETA_PRIME_AT_MINUS_ONE
    minus_log_f2 = x**3 / 12 + np.log(x) / 8 - constant - 3 / 64 / x**3 - 63 / 256 / x**6
    if beta == 2:
        return np.log(minus_log_f2)
    series = 2 / 3 * x**1.5 + 1 / 12 / x**1.5 + 73 / 576 / x**4.5 + 10657 / 7680 / x**7.5
    integral_of_q = series / np.sqrt(2) + np.log(2) / 2
    return np.log((minus_log_f2 + integral_of_q) / 2)


def log_minus_log_cdf(s: FloatArray, beta: int) -> FloatArray:
    """log(−log F(s)) for a long vector of s ≤ 112, from about a hundred determinants.

    The function is so smooth that a few Chebyshev interpolants reproduce it to round-off.
    """
    piece = np.searchsorted(_JOINTS, s)
    values = np.empty_like(s)
    values[piece == 0] = from_left_tail(s[piece == 0], beta)
    for k in range(1, len(_JOINTS)):
        interpolant = Chebyshev.interpolate(
            from_determinant, _DEGREE, domain=_JOINTS[k - 1 : k + 1], args=(beta,)
        )
        values[piece == k] = interpolant(s[piece == k])
    return values
