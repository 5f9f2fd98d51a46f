"""Settings shared by the unit tests and nbval."""

import os

import pytest
from hypothesis import settings

# The tests run one process per core, so BLAS threads on top would only compete.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Whether a progress bar appears depends on the machine, and nbval would compare it.
os.environ["TQDM_DISABLE"] = "1"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


def pytest_collectstart(collector: pytest.Collector) -> None:
    """Compare notebooks on plain text, which is all that they store."""
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/html", "text/markdown", "image/svg+xml", "image/webp")
