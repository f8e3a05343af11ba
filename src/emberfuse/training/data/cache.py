"""Decode each file once, as far as memory allows."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from emberfuse.training.data.crops import Bytes

T = TypeVar("T")

BUDGET_BYTES = 2**30


class Decoded(Generic[T]):
    """The planes of each item, read on first use and kept until they fill the budget."""

    def __init__(self, items: Sequence[T], read: Callable[[T], tuple[Bytes, ...]]) -> None:
        self._items = items
        self._read = read
        self._kept: dict[int, tuple[Bytes, ...]] = {}
        self._kept_bytes = 0

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, index: int) -> tuple[Bytes, ...]:
        if index in self._kept:
            return self._kept[index]
        planes = self._read(self._items[index])
        if self._kept_bytes < BUDGET_BYTES:
            self._kept[index] = planes
            self._kept_bytes += sum(plane.nbytes for plane in planes)
        return planes
