"""Call a student's function on encoded inputs, and put what happened into a plain reply."""

import traceback
import warnings
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from .plain_data import decode, encode

# A reply has one key: "value", "error", "unattempted", "delegated" or "missing".
Reply = dict[str, Any]


def call(
    function: Callable[..., Any],
    inputs: Any,
    namespace: Mapping[str, Any],
    used_library: Callable[[], bool],
) -> Reply:
    """`namespace` holds the notebook's globals; `used_library` tells if `lecture_pca` was used."""
    args, kwargs = decode(inputs)
    try:
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            reply = _returned(function(*args, **kwargs))
    except (Exception, SystemExit) as error:
        reply = _raised(error, namespace)
    return {"delegated": True} if used_library() else reply


def _returned(value: Any) -> Reply:
    try:
        return {"value": encode(value)}
    except (TypeError, RecursionError) as error:
        return {"error": f"Your function's result cannot be checked: {error}."}


def _raised(error: BaseException, namespace: Mapping[str, Any]) -> Reply:
    frames = traceback.walk_tb(error.__traceback__)
    names = [frame.f_code.co_name for frame, _ in frames if frame.f_globals is namespace]
    # Not isinstance: Jupyter raises a subclass when input() is called with nobody there.
    if type(error) is NotImplementedError:
        return {"unattempted": names[-1] if names else ""}
    place = f" (in `{names[-1]}`)" if names else ""
    return {"error": f"Your code raised {describe(error)}{place}"}


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {str(error)[:300]}".removesuffix(": ")
