"""How a result shows itself, as text and in Jupyter."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

MAX_ROWS = 12


@dataclass(frozen=True)
class Summary:
    """A headline, a small table of ready-formatted cells, and notes under it."""

    headline: str
    header: Sequence[str] = ()
    rows: Sequence[Sequence[object]] = ()
    notes: Sequence[str] = ()

    def to_text(self) -> str:
        cells = [[str(cell) for cell in row] for row in (self.header, *self.rows) if self.rows]
        cells = [row for row in cells if row]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        table = ["  ".join(map(str.rjust, row, widths)).rstrip() for row in cells]
        return "\n".join([self.headline, *table, *self.notes])

    def to_html(self) -> str:
        def tagged(tag: str, cells: Sequence[object]) -> str:
            return "".join(f"<{tag}>{_as_text(cell)}</{tag}>" for cell in cells)

        body = "".join(f"<tr>{tagged('td', row)}</tr>" for row in self.rows)
        head = f"<thead><tr>{tagged('th', self.header)}</tr></thead>" if self.header else ""
        table = f'<table class="dataframe">{head}<tbody>{body}</tbody></table>' if body else ""
        return (
            '<div class="lecture-pca-summary mathjax_ignore tex2jax_ignore">'
            f"<p>{tagged('strong', [self.headline])}</p>{table}{tagged('p', self.notes)}</div>"
        )


def _as_text(cell: object) -> str:
    # A dollar sign in an element of its own cannot open a formula in Jupyter.
    return escape(str(cell)).replace("$", "<span>$</span>")


class Summarised:
    """A result that shows its `summary()`. Declare a dataclass under it with `repr=False`."""

    def summary(self) -> Summary:
        raise NotImplementedError

    def __repr__(self) -> str:
        return self.summary().to_text()

    def _repr_html_(self) -> str:
        return self.summary().to_html()


def counted(count: int, noun: str) -> str:
    """'1 component', '2 components'."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str], most: int = 8) -> str:
    """Names joined by commas, cut short if there are many."""
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest
