"""A value that costs much and is often not read."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class Later(Generic[Value]):
    """A value that is computed when it is first called for. A pickle holds the value, and not what it came from."""

    def __init__(self, compute: Callable[[], Value]) -> None:
        self._compute = compute

    @cached_property
    def _value(self) -> Value:
        return self._compute()

    def __call__(self) -> Value:
        return self._value

    def __reduce__(self) -> tuple[Any, ...]:
        return known, (self(),)


def known(value: Value) -> Later[Value]:
    """Wrap a value that is there already."""
    return Later(lambda: value)
