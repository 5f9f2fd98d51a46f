"""Type names used throughout the package."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

FloatArray: TypeAlias = NDArray[np.float64]
BoolArray: TypeAlias = NDArray[np.bool_]

# A seed, a generator, or None for fresh randomness: what numpy.random.default_rng takes.
RandomSource: TypeAlias = int | np.random.Generator | np.random.SeedSequence | None
