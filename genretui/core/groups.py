"""Cutting a stream into groups of about the same size."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def groups_past(
    limit: int, items: Iterable[Item], size_of: Callable[[Item], int]
) -> Iterator[list[Item]]:
    """A group ends with the item that takes it past `limit`. The last always comes, even empty."""
    group: list[Item] = []
    size = 0
    for item in items:
        group.append(item)
        size += size_of(item)
        if size > limit:
            yield group
            group, size = [], 0
    yield group
