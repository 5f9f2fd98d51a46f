"""A text file or a workbook as a rectangle of cells, with nothing yet interpreted."""

import csv
import io
import math
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from .cells import to_number
from .limits import MAX_FILE_BYTES, check_bytes, check_cells
from .wording import listing, option, quote

SEPARATORS = "\t;|, "
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

Row = Sequence[str | float]


@dataclass(frozen=True)
class Sheet:
    """The rows of a file that are not blank, padded to one width."""

    cells: np.ndarray
    row_numbers: np.ndarray  # as a spreadsheet or an editor shows them
    lengths: np.ndarray  # before the padding
    separator: str | None = None
    notes: list[str] = field(default_factory=list)


def load_sheet(path: Path, sheet: str | int | None, separator: str | None, encoding: str) -> Sheet:
    """Read a file. Its content decides its kind: many an '.xls' is really tab-separated text."""
    check_bytes(path.stat().st_size)
    with path.open("rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)  # a pipe has no size to check beforehand
    check_bytes(len(content))
    if content.startswith((_ZIP, _OLD_EXCEL)):
        return _from_workbook(content, sheet)
    if sheet is not None:
        raise ValueError(f"{quote(path.name)} is a text file, so it has no sheet {quote(sheet)}.")
    try:
        text = content.decode(encoding, errors="replace")
    except LookupError:
        raise ValueError(f"There is no encoding called {quote(encoding)}.") from None
    return _from_text(text, separator, encoding)


def _rectangle(
    rows: Iterable[tuple[int, Row]], separator: str | None, notes: Sequence[str] = ()
) -> Sheet:
    kept = [(number, row) for number, row in rows if any(str(cell).strip() for cell in row)]
    if not kept:
        raise ValueError("The file is empty." if separator else "The sheet is empty.")
    lengths = np.array([len(row) for _, row in kept])
    check_cells(len(kept) * int(lengths.max()))
    cells = np.full((len(kept), lengths.max()), "", dtype=object)
    for i, (_, row) in enumerate(kept):
        cells[i, : len(row)] = row
    return Sheet(cells, np.array([number for number, _ in kept]), lengths, separator, list(notes))


def _count_numbers(rows: Iterable[Row]) -> int:
    cells = (cell for row in rows for cell in row[:200])
    return sum(any(math.isfinite(to_number(cell, mark)) for mark in ".,") for cell in cells)


def _split(lines: Iterable[str], separator: str) -> Iterator[tuple[int, Row]]:
    if separator == " ":
        lines = (line.strip() for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    start = 1
    try:
        for row in reader:
            yield start, row
            start = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            f"Row {start} cannot be split into cells ({error}). Look for a stray quotation mark."
        ) from None


def _best_separator(text: str) -> str:
    """The separator that yields most numbers. csv.Sniffer is misled by titles and by 1,5;2,5."""
    lines = [line[:5000] for line in islice(io.StringIO(text[:2_000_000], newline=None), 200)]

    def numbers_found(separator: str) -> int:
        rows = (next(csv.reader([line], delimiter=separator), []) for line in lines)
        return _count_numbers(row for row in rows if len(row) > 1)

    found = {separator: numbers_found(separator) for separator in SEPARATORS}
    # Spaces also occur inside labels, dates and numbers, so they must win by a wide margin.
    found[" "] //= 3
    return max(found, key=found.__getitem__) if any(found.values()) else ","


def _from_text(text: str, separator: str | None, encoding: str) -> Sheet:
    if text[:1000].count("\0") > len(text[:1000]) / 4 or text[:1000].count("\ufffd") > 300:
        raise ValueError(
            f"The file is neither a workbook nor text in the encoding {encoding}. "
            f"For Excel's 'Unicode Text', use {option('encoding', 'utf-16')}."
        )
    separator = separator or _best_separator(text)
    if separator != " ":
        check_cells(text.count(separator))
    notes = []
    if "\ufffd" in text:
        notes.append(
            f"Some letters are not valid {encoding} and show as \ufffd. For a file saved by "
            f"Excel in Western Europe or America, use {option('encoding', 'cp1252')}."
        )
    lines = io.TextIOWrapper(io.BytesIO(text.encode("utf-8")), encoding="utf-8", newline="")
    return _rectangle(_split(lines, separator), separator, notes)


def _from_workbook(content: bytes, wanted: str | int | None) -> Sheet:
    try:
        if content.startswith(_ZIP):
            check_bytes(
                sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).filelist)
            )
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        name, notes = _choose_sheet(workbook, wanted)
        return _rectangle(enumerate(_rows_of(workbook, name), start=1), None, notes)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(
            f"The file cannot be opened as a workbook ({error}). It may be damaged, protected by "
            "a password, or another kind of archive."
        ) from None


def _rows_of(workbook: CalamineWorkbook, name: str, limit: int | None = None) -> list[Row]:
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
    check_cells(sheet.total_height * sheet.total_width)
    rows = sheet.to_python(skip_empty_area=False, nrows=limit)
    # Dates and TRUE or FALSE become the words that they would be in a CSV file.
    return [[cell if isinstance(cell, float) else str(cell) for cell in row] for row in rows]


def _choose_sheet(workbook: CalamineWorkbook, wanted: str | int | None) -> tuple[str, list[str]]:
    names = workbook.sheet_names
    if wanted is not None:
        by_name = {str(i): name for i, name in enumerate(names, start=1)} | {n: n for n in names}
        if str(wanted) not in by_name:
            known = listing(map(quote, names), most=20)
            raise ValueError(f"There is no sheet {quote(wanted)}. The workbook has {known}.")
        return by_name[str(wanted)], []
    if len(names) == 1:
        return names[0], []
    visible = [s.name for s in workbook.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    tables = [
        name
        for name in visible
        if sum(_count_numbers([row]) > 1 for row in _rows_of(workbook, name, limit=200)) > 3
    ]
    chosen, *others = tables or names[:1]
    note = f"Read the sheet {quote(chosen)}."
    if others:
        note += (
            f" There are also numbers in {listing(map(quote, others))}: "
            f"choose with {option('sheet', others[0])}."
        )
    return chosen, [note]
