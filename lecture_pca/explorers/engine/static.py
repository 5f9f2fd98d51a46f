"""The form for the site: every frame computed in advance, so that no kernel is needed."""

import base64
import gzip
import itertools
import json
import math
from dataclasses import asdict

from .markup import macros
from .stage import Stage

# Beyond this a page is slow to build and to load.
MAX_FRAMES = 400


def static_html(stage: Stage) -> str:
    """Self-contained HTML that shows the still, and whose script brings the sliders to life."""
    explorer = stage.explorer
    count = math.prod(len(slider.values) for slider in explorer.sliders)
    if count > MAX_FRAMES:
        raise ValueError(
            f"The sliders of {explorer.title!r} have {count} settings, and the site takes "
            f"{MAX_FRAMES} at most. Give them fewer values."
        )
    settings = itertools.product(*(slider.values for slider in explorer.sliders))
    data = {
        "texts": [slider.texts for slider in explorer.sliders],
        "frames": [asdict(stage.frame(values)) for values in settings],
    }
    packed = base64.b64encode(gzip.compress(json.dumps(data).encode("ascii"), 6, mtime=0))
    return str(macros.static(stage, stage.frame(explorer.start), packed.decode("ascii")))


def caption(stage: Stage) -> str:
    """The Markdown that stands under the still in the PDF."""
    explorer = stage.explorer
    setting = "; ".join(f"{s.label}: {s.show(s.start)}" for s in explorer.sliders)
    readout = stage.frame(explorer.start).readout
    tries = "\n".join(f"- {text}" for text in explorer.tries)
    return (
        f"**Explorer: {explorer.title}.** {explorer.alt} ({setting}.) {readout}\n\n"
        f"Things to try, online or in the notebook:\n\n{tries}\n"
    )
