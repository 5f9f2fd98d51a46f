"""Read a CSV file, a TSV file or a workbook as people really save them."""

import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from ..support.display import counted
from ..support.types import FloatArray
from .cells import GAP, OTHER_MARK, WORD, decimal_mark, to_number, to_numbers, to_text
from .columns import is_identifier, is_text, select, unique_names
from .layout import find_layout
from .sheets import load_sheet
from .wording import listing, option, quote, shorten

Names = str | float | Iterable[str | float]


def read_table(
    path: str | os.PathLike[str],
    *,
    sheet: str | int | None = None,
    columns: Names | None = None,
    labels: Names = (),
    missing: Names = (),
    transpose: bool = False,
    header: int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str = "utf-8-sig",
) -> pd.DataFrame:
    """Read a file into a DataFrame of floats, one sample per row, with NaN in the gaps.

    Columns of text, dates and identifiers become the index. Every decision taken on the way is a
    sentence in ``table.attrs["notes"]``, and ``diagnose`` repeats them.

    Parameters
    ----------
    path
        A file of separated text, or a workbook (.xlsx, .xls, .ods).
    sheet
        The sheet's name, or its number from 1. By default, the first that holds a table.
    columns
        The file's columns to analyse: names, numbers from 1, or ranges such as ``"A1:O5"``.
    labels
        Columns that describe the rows and are not variables, given in the same way.
    missing
        Words or numbers, such as -99, that mark a gap. Blanks, NA and the like always do.
    transpose
        True if the file has one variable per row, as gene expression files do.
    header
        The number of the row with the column names, or 0 if there is none.
    separator, decimal
        The characters between cells and before decimals. By default, whichever fit the file.
    encoding
        The encoding of a text file.

    Raises
    ------
    ValueError
        If the file is ambiguous or a number is unreadable. The message says where, and what to do.
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    if separator is not None and len(separator) != 1:
        raise ValueError(f"separator must be one character, not {separator!r}.")
    source = load_sheet(Path(path).expanduser(), sheet, separator, encoding)
    notes = list(source.notes)
    if decimal is None:
        decimal, assumed = decimal_mark(source.cells.flat, source.separator)
        notes += assumed
    values = to_numbers(source.cells, decimal)
    gap_marks = _as_list(missing)
    for mark in gap_marks:
        words = np.isinf(values)
        values[words] = [GAP if to_text(cell) == mark else WORD for cell in source.cells[words]]
    layout = find_layout(source, values, header)
    cells, values = source.cells[layout.body], values[layout.body]

    names = unique_names(name or f"column {j + 1}" for j, name in enumerate(layout.names))
    given = set(select(names, _as_list(labels)))
    found = _find_labels(layout.names, cells, values, decimal)
    if columns is None:
        blank = {j for j in np.flatnonzero((cells == "").all(axis=0)) if not layout.names[j]}
        variables = sorted(set(range(len(names))) - given - found - blank)
    else:
        variables = [j for j in select(names, _as_list(columns)) if j not in given]
    if not variables:
        raise ValueError(
            f"Every column was read as a label. Name the variables with {option('columns', '2:9')}."
        )
    label_columns = sorted((given | found) - set(variables))

    table = pd.DataFrame(values[:, variables], columns=[names[j] for j in variables])
    _refuse_words(table, cells[:, variables], source.row_numbers[layout.body])
    # Only now, so that the code 99 does not take away participant 99's number.
    table = table.mask(np.isin(table.to_numpy(), [to_number(mark, ".") for mark in gap_marks]))
    if label_columns:
        keys = [[to_text(cell) for cell in cells[:, j]] for j in label_columns]
        titles = [names[j] if layout.names[j] else None for j in label_columns]
        index = pd.MultiIndex.from_arrays(keys, names=titles)
        table.index = index if len(keys) > 1 else index.get_level_values(0)
        listed = listing((quote(names[j]) for j in label_columns), most=12)
        notes.append(
            f"Read as labels, not variables: {listed}. "
            "To choose the variables yourself, use --columns (in Python, columns=)."
        )
    notes += layout.notes + _gap_note(cells[:, variables][table.isna().to_numpy()])
    if transpose:
        table = _transposed(table)
        notes.append("The table was transposed: each column of the file is a sample.")
    table.attrs = {"notes": notes, "source": Path(path).name}
    return table


def _as_list(names: Names) -> list[str]:
    if isinstance(names, str) or not isinstance(names, Iterable):
        return [to_text(names)]
    return [to_text(name) for name in names]


def _find_labels(names: list[str], cells: np.ndarray, values: FloatArray, decimal: str) -> set[int]:
    found = set()
    leading = True
    for j in np.flatnonzero(~np.isnan(values).all(axis=0)).tolist():
        column = cells[:, j]
        if is_text(column, values[:, j]):
            # Numbers with the other decimal mark are a mistake to report, and not labels.
            words = column[np.isinf(values[:, j])][:100]
            is_label = np.isfinite(to_numbers(words, OTHER_MARK[decimal])).mean() < 0.5
        else:
            is_label = False
        if is_label or is_identifier(names[j], column, values[:, j], leading):
            found.add(j)
        else:
            leading = False
    return found


def _refuse_words(table: pd.DataFrame, cells: np.ndarray, row_numbers: np.ndarray) -> None:
    rows, columns = np.nonzero(np.isinf(table.to_numpy()))
    if rows.size == 0:
        return
    word, name = shorten(to_text(cells[rows[0], columns[0]])), shorten(table.columns[columns[0]])
    more = (
        f" (nor {'is' if rows.size == 2 else 'are'} {counted(rows.size - 1, 'other cell')})"
        if rows.size > 1
        else ""
    )
    header = (
        f" If that row is the header, use {option('header', int(row_numbers[0]))}."
        if rows[0] == 0 and np.sum(rows == 0) > 1
        else ""
    )
    raise ValueError(
        f"Row {row_numbers[rows[0]]}, column '{name}': '{word}' is not a finite number{more}. "
        f"Correct the cell, count it as a gap with {option('missing', word)}, "
        f"or set the column aside with {option('labels', name)}.{header}"
    )


def _gap_note(gaps: np.ndarray) -> list[str]:
    marks = Counter(filter(None, map(to_text, gaps))).most_common()
    marked = listing(f"{quote(mark)} ({counted(count, 'cell')})" for mark, count in marks)
    return [f"Read as missing: {marked}."] if marks else []


def _transposed(table: pd.DataFrame) -> pd.DataFrame:
    if isinstance(table.index, pd.RangeIndex):
        names = [f"variable {i + 1}" for i in table.index]
    else:
        names = unique_names(table.index.get_level_values(0))
    return table.T.set_axis(names, axis=1)
