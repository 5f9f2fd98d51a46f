"""Matplotlib's SVG, made small and made to follow the page's theme."""

import io
import re
from collections.abc import Iterable

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.backends.backend_svg import RendererSVG

from ...plots import style

# A panel's size in points. Two fit side by side in the book's column, and one on a phone.
WIDTH, HEIGHT = 252, 216

# Text and plain lines. On a page this becomes the colour of the page's own text.
INK = "#222222"

# explorer.css gives these variables lighter values on a dark page.
THEMED = {INK: "currentColor"} | {
    colour.lower(): f"var(--lp-{name.lower()},{colour})"
    for name in ("DATA", "THEORY", "SIGNAL", "ACCENT", "NOISE")
    for colour in [getattr(style, name)]
}

_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
_COLOUR = re.compile(f"(?:(?<=fill: )|(?<=stroke: ))(?:{'|'.join(THEMED)})")
_GEOMETRY = re.compile(r'(?<= )(?:d|x|y)="[^"]*"')
_EXCESS_DIGITS = re.compile(r"(?<=\.\d\d)\d+")
# Group ids would repeat on the page, and the font is the page's own.
_NEEDLESS = re.compile(r"""(?<=<g) id="[^"]*"|font-family: [^;"]*;?|(?<=>)\s+(?=<)""")


def to_svg(artists: Iterable[Artist], salt: str) -> str:
    """The elements that draw these artists, with no enclosing <svg>. Ids depend on `salt`."""
    text = io.StringIO()
    mpl.rcParams["svg.hashsalt"] = salt  # the stage restores the settings
    renderer = RendererSVG(WIDTH, HEIGHT, text, metadata=_NO_METADATA)
    for artist in sorted(artists, key=Artist.get_zorder):
        artist.draw(renderer)
    renderer.finalize()
    # The document opens with a style sheet, which would apply to the whole page.
    elements = text.getvalue().partition("</defs>")[2].rpartition("</svg>")[0].strip()
    elements = _NEEDLESS.sub("", elements.replace(" \n", " "))
    elements = _GEOMETRY.sub(lambda found: _EXCESS_DIGITS.sub("", found[0]), elements)
    return _COLOUR.sub(lambda found: THEMED[found[0]], elements)
