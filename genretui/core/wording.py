"""Counts and lists, as messages give them."""

from collections.abc import Iterable


def counted(count: int, noun: str) -> str:
    """`2 pages`, from 2 and `page(s)`."""
    return f"{count:,} {noun.replace('(s)', '' if count == 1 else 's')}"


def with_and(items: Iterable[str]) -> str:
    """`a, b and c`."""
    *others, last = list(items) or [""]
    return f"{', '.join(others)} and {last}" if others else last
