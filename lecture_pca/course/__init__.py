"""Graded assignments: their checks, the grader, and the student's copy of the course."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
