"""Compressing an import's pages on a second core, while the first reads and writes."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

from genretui.core.limits import MIB
from genretui.importing.formats.entries import Entry
from genretui.library.bodies import Packed, Packer

Batch = list[tuple[Entry, Packed | None]]

_BATCH_BYTES = MIB
_BATCH_ENTRIES = 500


def packed_batches(entries: Iterable[Entry]) -> Iterator[Batch]:
    """In order, and one batch ahead, so that memory stays flat."""
    packer = Packer()

    def pack(batch: list[Entry]) -> Batch:
        bodies = (entry.page.body if entry.page else None for entry in batch)
        packed = [None if body is None else packer.pack(body) for body in bodies]
        return list(zip(batch, packed, strict=True))

    with ThreadPoolExecutor(max_workers=1) as pool:
        ahead = pool.submit(pack, [])
        for batch in _batches(entries):
            ready, ahead = ahead, pool.submit(pack, batch)
            yield ready.result()
        yield ahead.result()


def _batches(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    batch: list[Entry] = []
    size = 0
    for entry in entries:
        batch.append(entry)
        size += len(entry.page.body or b"") if entry.page else 0
        if size >= _BATCH_BYTES or len(batch) >= _BATCH_ENTRIES:
            yield batch
            batch, size = [], 0
    yield batch
