"""Column widths for the tables of the text, which LaTeX would squeeze or run off the page."""

import re

import numpy as np
from docutils import nodes
from sphinx import addnodes

# In characters of a table's type: the line, and the gap between columns.
LINE, GAP = 90, 3
CODE_WIDTH, BOLD_WIDTH = 1.1, 1.2


def words_of(cell: nodes.entry) -> list[float]:
    """The approximate width of each piece of a cell that cannot be broken."""
    widths: list[float] = []
    for text in cell.findall(nodes.Text):
        if isinstance(text.parent, nodes.math):
            widths.append(len(re.sub(r"[\s{}^_]", "", re.sub(r"\\\w+", "x", text))))
        else:
            scale = CODE_WIDTH if isinstance(text.parent, nodes.literal) else 1
            widths += [scale * (len(word) + 1) for word in text.split(" ") if word]
    in_head = isinstance(cell.parent.parent, nodes.thead)
    return [width * (BOLD_WIDTH if in_head else 1) for width in widths] or [0]


def column_shares(table: nodes.table) -> np.ndarray:
    """As a browser does: each column gets its longest word, and then a share of what is left."""
    cells = [[words_of(cell) for cell in row] for row in table.findall(nodes.row)]
    least = GAP + np.max([[max(words) for words in row] for row in cells], axis=0)
    most = GAP + np.max([[sum(words) for words in row] for row in cells], axis=0)
    widths = np.array(least + (most - least) * np.interp(LINE, [least.sum(), most.sum()], [0, 1]))
    return widths / widths.sum()


def set_tables(book: nodes.document) -> None:
    for table in list(book.findall(nodes.table)):
        columns = (rf">{{\raggedright\arraybackslash}}\Y{{{s:.3f}}}" for s in column_shares(table))
        table["classes"].append("longtable")
        for paragraph in list(table.findall(nodes.paragraph)):
            if not paragraph.astext():
                paragraph.parent.remove(paragraph)
        specification = addnodes.tabular_col_spec(spec="".join(columns))
        table.parent.insert(table.parent.index(table), specification)
