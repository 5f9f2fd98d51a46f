"""Which row of a sheet is the header, and which rows are samples."""

import re
from dataclasses import dataclass

import numpy as np

from ..support.display import counted
from ..support.types import FloatArray
from .cells import to_text
from .sheets import Sheet
from .wording import listing, option, quote

_HEADER_SEARCH = 200
_SUMMARY = re.compile(
    r"(grand |column )?(totals?|sums?|means?|averages?|avg|median|std\.? ?dev\.?|stdev|"
    r"standard deviation|variance|minimum|maximum):?",
    re.IGNORECASE,
)
# These are also South Dakota and two first names, so they count only beside a plainer word.
_SHORT_SUMMARY = re.compile(r"(sd|std|se|sem|min|max|n|count):?", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    """The column names (blank where there is none) and the positions of the samples."""

    names: list[str]
    body: np.ndarray
    notes: list[str]


def find_layout(sheet: Sheet, values: FloatArray, header: int | None) -> Layout:
    """Set aside titles, units, footnotes and totals, and say which rows those were."""
    is_number, is_word = np.isfinite(values), np.isinf(values)
    has_number = is_number.any(axis=1)
    numeric = is_number.sum(axis=0) > is_word[has_number].sum(axis=0)
    if not numeric.any():
        raise ValueError(
            "The file has no column of numbers. Its first row reads "
            f"{quote(' '.join(map(to_text, sheet.cells[0, :20])))}. If the cells are separated "
            f"by something unusual, name it with {option('separator', ':')}."
        )
    wordy = is_word[:, numeric].sum(axis=1) > is_number[:, numeric].sum(axis=1)
    top, notes = _header_position(sheet, values, numeric, wordy, header)

    below = np.arange(0 if top is None else top + 1, len(values))
    body = below[is_number[below][:, numeric].any(axis=1)]
    if body.size == 0:
        raise ValueError("The file has no rows of numbers below its header.")
    _refuse_second_table(sheet, top, body, is_word[:, numeric].sum(axis=1) > 1)
    body = body[: len(body) - _count_summary_rows(sheet.cells, values, body, numeric)]

    skipped = [i for i in np.setdiff1d(np.arange(len(values)), body) if i != top]
    if skipped:
        rows = listing(f"row {sheet.row_numbers[i]} ({_opening(sheet, i)})" for i in skipped)
        notes.append(f"Skipped as titles, units, totals or rows without numbers: {rows}.")
    notes += _check_lengths(sheet, top, body)
    return Layout(_names(sheet, top, body), body, notes)


def _opening(sheet: Sheet, i: int) -> str:
    return quote(next(filter(None, map(to_text, sheet.cells[i])), ""))


def _header_position(
    sheet: Sheet, values: FloatArray, numeric: np.ndarray, wordy: np.ndarray, header: int | None
) -> tuple[int | None, list[str]]:
    if header == 0:
        return None, []
    if header is not None:
        if header not in sheet.row_numbers:
            raise ValueError(f"Row {header} is blank or past the end, so it cannot be the header.")
        return int(np.searchsorted(sheet.row_numbers, header)), []

    # The header is the row with most names, above the first row that is as full as the samples.
    filled = sheet.cells[:_HEADER_SEARCH] != ""
    wide = filled[:, numeric].mean(axis=1) > 0.5
    numbers = np.isfinite(values[:, numeric]).sum(axis=1)
    typical = np.median(numbers[numbers > 0])
    first = int(np.argmax((numbers >= 0.75 * typical) & ~wordy))
    named = [i for i in range(min(first, len(wide))) if wordy[i] and wide[i]]
    if named:
        return max(named, key=lambda i: len(set(sheet.cells[i]) - {""})), []

    first = min(first, int(np.argmax(wide & (numbers[: len(wide)] > 0))))
    row = sheet.row_numbers[first]
    if _numbers_are_names(values[first:], numeric, sheet.cells[first, 0] == ""):
        return first, [
            f"The numbers in row {row} were read as column names. "
            f"If they are a sample, use {option('header', 0)}."
        ]
    return None, [
        f"There is no header, so row {row} is a sample. "
        f"If it holds the column names, use {option('header', int(row))}."
    ]


def _numbers_are_names(values: FloatArray, numeric: np.ndarray, blank_corner: bool) -> bool:
    """Whether a first row such as 0, 1, 2 or 1990, 1995, 2000 is too orderly to be a sample."""
    usable = numeric & np.isfinite(values[0])
    first, rest = values[0, usable], values[1:1000, usable]
    rest = np.where(np.isfinite(rest), rest, np.nan)
    steps = np.diff(first)
    if len(first) < 2 or len(rest) < 2 or not (all(steps > 0) or all(steps < 0)):
        return False
    whole = bool(np.all(first % 1 == 0))
    if whole and np.isinf(values[0, numeric]).any():  # id, age, 1, 2, 3
        return True
    if blank_corner and (not numeric[0] or np.all(np.diff(values[1:, 0]) == 1)):
        return True
    outside = np.mean(~((rest <= first).any(axis=0) & (rest >= first).any(axis=0)))
    years = whole and first.min() >= 1800 and first.max() <= 2100
    even = np.allclose(steps, steps[0], rtol=0.01)
    others_ordered = np.mean(np.all(np.diff(rest, axis=1) * steps[0] > 0, axis=1)) > 0.2
    if even and whole and np.mean(rest % 1 > 0) > 0.5:
        return len(first) > 2 or first[0] == 0
    if others_ordered:  # as growth curves are: then order alone shows nothing
        return bool(len(first) > 2 and outside == 1 and (even or years))
    # The weaker the sign, the more columns must show it before chance is ruled out.
    needed = 3 if years else 4 if even and outside > 0.5 else 7 if even else 12
    return len(first) >= needed


def _refuse_second_table(
    sheet: Sheet, top: int | None, body: np.ndarray, several_words: np.ndarray
) -> None:
    for i in np.setdiff1d(np.arange(body[0], body[-1]), body):
        repeats_header = top is not None and np.array_equal(sheet.cells[i], sheet.cells[top])
        if several_words[i] and not repeats_header and len(set(sheet.cells[i]) - {""}) > 2:
            row = int(sheet.row_numbers[i])
            raise ValueError(
                f"Row {row} ({_opening(sheet, i)}) has words where the rows round it have numbers. "
                f"If the table starts there, use {option('header', row)}; otherwise remove the row."
            )


def _count_summary_rows(
    cells: np.ndarray, values: FloatArray, body: np.ndarray, numeric: np.ndarray
) -> int:
    """How many rows at the foot are totals or means of those above."""
    count = 0
    for depth, i in enumerate(body[:0:-1][:8], start=1):
        j, label = next((j, to_text(cell)) for j, cell in enumerate(cells[i]) if cell != "")
        if np.count_nonzero(cells[body, j] == cells[i, j]) > 1:
            break  # 'Average' is then a category
        if _SUMMARY.fullmatch(label):
            count = depth
        elif not _SHORT_SUMMARY.fullmatch(label):
            break
    if count or len(body) < 6:
        return count
    # In any language, or with no label at all, a total is known by its arithmetic.
    usable = numeric & np.isfinite(values[body[-1]])
    last, above = values[body[-1], usable], values[body[:-1]][:, usable]
    sums = np.sum(above, axis=0, where=np.isfinite(above))
    matches = np.isclose(last, sums, rtol=1e-3, atol=0)
    return int(matches.mean() > 0.6 and np.count_nonzero(last[matches]) > 1)


def _check_lengths(sheet: Sheet, top: int | None, body: np.ndarray) -> list[str]:
    """A separator too many shifts a row's numbers into the wrong columns."""
    lengths = sheet.lengths[body]
    usual = int(np.bincount(lengths).argmax())
    width = usual if top is None else max(usual, int(sheet.lengths[top]))
    for i in body[lengths > width]:
        if any(map(to_text, sheet.cells[i, width:])):
            raise ValueError(
                f"Row {sheet.row_numbers[i]} has {sheet.lengths[i]} cells, but the table has "
                f"{width} columns. A cell that contains {sheet.separator!r} needs quotation marks."
            )
    in_use = np.flatnonzero((sheet.cells[body, :usual] != "").any(axis=0))
    short = body[lengths <= in_use[-1]]
    if len(short) == 0:
        return []
    rows = listing(sheet.row_numbers[short])
    return [f"{counted(len(short), 'row')} ended early ({rows}); the last cells count as missing."]


def _names(sheet: Sheet, top: int | None, body: np.ndarray) -> list[str]:
    if top is None:
        return [""] * sheet.cells.shape[1]
    names = [to_text(cell) for cell in sheet.cells[top]]
    length = int(sheet.lengths[top])
    if length == len(names) - 1 and names[0] and (sheet.cells[body, -1] != "").mean() > 0.5:
        return ["", *names[:-1]]  # R's write.table gives the row names no heading
    return names
