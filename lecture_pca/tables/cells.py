"""What one cell means: a number, a gap or a word."""

import math
import re
import unicodedata
from collections.abc import Iterable
from itertools import islice

import numpy as np

from ..support.types import FloatArray
from .wording import option, quote

# One array of floats can then describe a whole sheet: finite, NaN for a gap, infinite for a word.
GAP, WORD = math.nan, math.inf

GAP_MARKS = frozenset(
    {"", "na", "n/a", "n.a.", "<na>", "nan", "null", "none", "missing", ".", "..", "?"}
    | {"-", "--", "—", "#n/a", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!"}
)

# Currency signs say nothing about the value, and old programs pad with NUL or end on Ctrl-Z.
_SYMBOLS = str.maketrans("−–’", "--'", "$€£¥\0\x1a")


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands} ']\d{{3}})+"
    digits = rf"(?:{grouped}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+"
    return re.compile(rf"(?P<sign>[+-]?) ?(?P<digits>(?:{digits})(?:e[+-]?\d+)?) ?(?P<percent>%?)")


_PATTERNS = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_TO_PLAIN = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}
OTHER_MARK = {".": ",", ",": "."}
# Once one decimal mark has this many more cells on its side, the rest need not be asked.
DECISIVE_LEAD = 2000


def to_number(cell: str | float, decimal: str) -> float:
    """The value of a cell, or ``GAP``, or ``WORD``."""
    if not isinstance(cell, str):
        return cell
    # Most cells are plain, and float() is ten times faster than the pattern. It reads 1_2 as 12.
    if "_" not in cell and OTHER_MARK[decimal] not in cell:
        try:
            return float(cell.replace(",", "."))
        except ValueError:
            pass
    text = unicodedata.normalize("NFKC", cell).translate(_SYMBOLS).strip().lower()
    if text in GAP_MARKS:
        return GAP
    if text.startswith("(") and text.endswith(")"):  # an accountant's negative
        text = "-" + text[1:-1]
    elif text.endswith("-"):
        text = "-" + text[:-1]
    match = _PATTERNS[decimal].fullmatch(text)
    if match is None:
        return WORD
    value = float(match["sign"] + match["digits"].translate(_TO_PLAIN[decimal]))
    return value / 100 if match["percent"] else value


def to_numbers(cells: np.ndarray, decimal: str) -> FloatArray:
    """``to_number`` for an array of cells."""
    values = (to_number(cell, decimal) for cell in cells.flat)
    return np.fromiter(values, float, cells.size).reshape(cells.shape)


def to_text(cell: str | float) -> str:
    """A cell as a label. A workbook stores the label 7 as 7.0."""
    if isinstance(cell, str):
        return unicodedata.normalize("NFC", cell).replace("\0", "").strip()
    return str(cell).removesuffix(".0")


def decimal_mark(cells: Iterable[str | float], separator: str | None) -> tuple[str, list[str]]:
    """The decimal mark that the cells themselves show, and a note if it had to be assumed."""
    marked = (cell for cell in cells if isinstance(cell, str) and ("," in cell or "." in cell))
    votes = {".": 0, ",": 0}
    doubtful = None
    for cell in islice(marked, 50_000):
        fits = [mark for mark in votes if math.isfinite(to_number(cell, mark))]
        if len(fits) == 1:
            votes[fits[0]] += 1
            if abs(votes["."] - votes[","]) >= DECISIVE_LEAD:
                break
        elif fits and ("," in cell or separator == ";"):
            doubtful = doubtful or cell
    if doubtful is None or any(votes.values()):
        return ("," if votes[","] > votes["."] else "."), []
    if separator == ",":
        return ".", [
            f"The comma in numbers such as {quote(doubtful)} was read as marking thousands. "
            f"If it marks decimals, use {option('decimal', ',')}."
        ]
    raise ValueError(
        f"{quote(doubtful)} could be {to_number(doubtful, '.'):g} or {to_number(doubtful, ','):g}, "
        f"and no other cell shows which. Give the decimal mark with {option('decimal', ',')} "
        f"or {option('decimal', '.')}."
    )
