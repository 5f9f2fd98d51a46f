"""Pictures with sliders. End a cell with one, such as `lp.explorers.spike()`, to show it."""

import lazy_loader

# The explorers are listed in __init__.pyi, and each loads only what it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
