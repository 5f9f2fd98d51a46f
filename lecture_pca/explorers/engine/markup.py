"""The HTML that the live and static forms share: the macros of explorer.html."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from .svg import HEIGHT, WIDTH

_environment = Environment(
    loader=PackageLoader(__package__, "assets"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
macros: Any = _environment.get_template("explorer.html").make_module(
    {"width": WIDTH, "height": HEIGHT}
)
