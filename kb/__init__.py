"""Rulebinder's Python API. What is named here is public; every other module is private."""

from glossary.errors import BinderError, BookConflict, NotFound, RulebinderError, SourceError
from kb._binder import Binder

__all__ = ["Binder", "BinderError", "BookConflict", "NotFound", "RulebinderError", "SourceError"]
