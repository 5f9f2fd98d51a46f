"""Which columns are variables, and which only say what a row is."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np

from ..support.types import FloatArray
from .cells import to_text
from .wording import listing, quote

_IDENTIFIER = re.compile(r"(.* )?(id|identifier)( (no|nr|number|code))?|id [a-z ]+|unnamed \d+")
_DATE = re.compile(r"(.* )?(date|datetime|timestamp)|date .*")
_UNIT = "subject|subj|participant|respondent|patient|student|sample|case|record|row|obs|serial"
# These may also name a measurement (NO is a gas), so the values must look like a numbering too.
_NUMBERING = re.compile(rf"({_UNIT})( ?(id|no|nr|num|number|code|names?))?|no|nr|index|number|#")


def is_identifier(name: str, cells: np.ndarray, values: FloatArray, leading: bool) -> bool:
    """Whether a column of numbers names the rows. Being whole, or sorted, is not enough.

    ``leading`` says that no variable stands to its left.
    """
    words = " ".join(re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()
    if _DATE.fullmatch(words):
        return True
    numbers = values[np.isfinite(values)]
    if numbers.size == 0 or np.any(numbers % 1):
        return False
    if _IDENTIFIER.fullmatch(words):
        return True
    distinct = len(np.unique(numbers)) == len(numbers) > 4
    steps = np.diff(numbers)
    if _NUMBERING.fullmatch(words) and (distinct or (leading and np.all(steps >= 0))):
        return True
    if not distinct:
        return False
    if any(re.fullmatch(r"0\d+", to_text(cell)) for cell in cells[:20]):
        return True
    return bool(np.all(steps == 1) and (leading or (numbers[0] in (0, 1) and len(numbers) >= 20)))


def is_text(cells: np.ndarray, values: FloatArray) -> bool:
    """Whether a column holds words, as opposed to numbers with some words among them."""
    words, numbers = cells[np.isinf(values)], values[np.isfinite(values)]
    if len(words) <= len(numbers):
        return False
    # Many readings of '<0.1' or 'refused' do not stop a column being a measurement.
    return not (len(set(words)) <= 2 and len(np.unique(numbers)) > 5)


def unique_names(names: Iterable[str]) -> list[str]:
    """Number the repeats of a name, so that each column can be chosen and labelled."""
    seen: Counter[str] = Counter()
    result = []
    for name in names:
        candidate = name
        while seen[candidate]:
            seen[name] += 1
            candidate = f"{name} ({seen[name]})"
        seen[candidate] += 1
        result.append(candidate)
    return result


def select(names: list[str], wanted: Iterable[str]) -> list[int]:
    """The positions of columns given by name, by number from 1, or as a range 'first:last'."""
    position = {str(j + 1): j for j in range(len(names))}
    position |= {name.casefold(): j for j, name in enumerate(names)}
    position |= {name: j for j, name in enumerate(names)}

    def find(name: str) -> int | None:
        return position.get(name.strip(), position.get(name.strip().casefold()))

    def expand(item: str) -> list[int]:
        if (j := find(item)) is not None:
            return [j]
        if "," in item:
            return [j for part in item.split(",") for j in expand(part)]
        first, _, last = (find(part) for part in item.partition(":"))
        if first is None or last is None:
            known = listing(map(quote, names), most=12)
            raise ValueError(f"There is no column {quote(item)}. The file has {known}.")
        return list(range(min(first, last), max(first, last) + 1))

    return list(dict.fromkeys(j for item in wanted for j in expand(to_text(item))))
