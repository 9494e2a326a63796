"""Remembering a method's results without keeping its object alive."""

from collections.abc import Callable
from functools import cache
from types import MethodType
from typing import Any, TypeVar, cast
from weakref import proxy

_Method = TypeVar("_Method", bound=Callable[..., Any])


def memoized(method: _Method) -> _Method:
    """For `self.x = memoized(self.method)`.

    `functools.cache` would make a cycle, and finding that a whole game's passages are garbage then
    takes the collector as long as a small change does.
    """
    bound = cast(MethodType, method)
    return cast(_Method, cache(MethodType(bound.__func__, proxy(bound.__self__))))
