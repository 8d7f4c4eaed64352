"""Counts the chunks between ASCII separators, so that only distinct chunks need tokenising.

A chunk of up to eight bytes is its own 64-bit key, so most of the work is sorting integers. A
longer one gets a number, shifted to leave the first byte 0, which no short chunk's is.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from genretui.core.groups import groups_past
from genretui.text.matrix import TermCounts

# Lower-cases ASCII and zeroes its separators, except the three that can join a following mark.
_FOLD = bytes(
    byte if byte > 127 or chr(byte).isalnum() or byte in b"<=>" else 0 for byte in range(256)
).lower()
_KEY = np.dtype("<u8")
_FIRST_BYTES = np.array([256**length - 1 for length in range(9)], dtype=_KEY)
_GROUP_BYTES = 250_000  # Enough to hide numpy's overhead, and little enough for the CPU's cache.

Keys = NDArray[np.uint64]


def chunks_of(text: str) -> Iterator[str]:
    return filter(None, _folded(text).decode().split("\0"))


def count_chunks(texts: Iterable[str]) -> TermCounts:
    """One row a text."""
    number_of: defaultdict[bytes, int] = defaultdict(count().__next__)
    groups = groups_past(_GROUP_BYTES, map(_folded, texts), len)
    counted = [_count_group(group, number_of) for group in groups]
    keys, counts, row_sizes = map(np.concatenate, zip(*counted, strict=True))
    distinct, columns = np.unique(keys, return_inverse=True)

    chunks = distinct.astype(_KEY).view("S8").astype(object)
    is_long = distinct % 256 == 0
    chunks[is_long] = np.array(list(number_of), dtype=object)[distinct[is_long] >> 8]
    parts = counts, columns.astype(np.int32), np.append(0, row_sizes).cumsum(dtype=np.int32)
    matrix = csr_array(parts, shape=(len(row_sizes), len(chunks)))
    return TermCounts(list(map(bytes.decode, chunks)), matrix)


def _folded(text: str) -> bytes:
    return text.encode(errors="replace").translate(_FOLD)


def _count_group(
    texts: list[bytes], number_of: defaultdict[bytes, int]
) -> tuple[Keys, NDArray[np.int32], NDArray[np.intp]]:
    """Each text's distinct keys, their counts, and how many each text has."""
    joined = b"\0".join([b"", *texts, bytes(8)])
    inside = np.frombuffer(joined, np.uint8) != 0
    edges = np.flatnonzero(inside[1:] != inside[:-1]) + 1
    starts, ends = edges[::2], edges[1::2]

    eight_bytes_from = np.ndarray(len(joined) - 7, _KEY, joined, strides=(1,))
    keys: Keys = eight_bytes_from[starts] & _FIRST_BYTES.take(ends - starts, mode="clip")
    long = np.flatnonzero(ends - starts > 8)
    spans = zip(starts[long].tolist(), ends[long].tolist(), strict=True)
    keys[long] = np.array([number_of[joined[start:end]] for start, end in spans], _KEY) << 8

    bounds = np.searchsorted(starts, np.cumsum([0, *(len(text) + 1 for text in texts)]))
    for own in np.split(keys, bounds):
        own.sort()
    run_starts = np.ones(len(keys) + 1, dtype=bool)
    run_starts[1:-1] = keys[1:] != keys[:-1]
    run_starts[bounds] = True
    runs = np.flatnonzero(run_starts)
    return keys[runs[:-1]], np.diff(runs).astype(np.int32), np.diff(np.searchsorted(runs, bounds))
