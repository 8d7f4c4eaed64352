"""The main text of saved pages, on all cores."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from os import PathLike, fspath

from genretui.analysis.workers import Workers, seconds_a_page
from genretui.core.errors import InputError
from genretui.core.options import checked_choice
from genretui.core.pages import Extraction, MeasuredBlock, Page
from genretui.core.settings import METHODS
from genretui.importing.files import read_page

_FILES_A_BATCH = 32


@dataclass(frozen=True)
class ExtractedFile:
    file: str
    """As it was given."""
    title: str = ""
    text: str = ""
    error: str | None = None
    """Why the file could not be read."""
    blocks: Sequence[MeasuredBlock] = ()
    """Kept and dropped, if they were asked for."""


def extract_files(
    paths: Iterable[str | PathLike[str]], method: str = "auto", *, blocks: bool = False
) -> Iterator[ExtractedFile]:
    """One result a file, in order. A file that cannot be read does not stop the others."""
    work = partial(_extract_batch, method=checked_choice(method, METHODS, "method"), blocks=blocks)
    files = [fspath(path) for path in paths]
    batches = [files[at : at + _FILES_A_BATCH] for at in range(0, len(files), _FILES_A_BATCH)]
    seconds = len(files) * seconds_a_page(method) if len(batches) > 1 else 0
    # Files are read here, because a pipe such as /dev/stdin is not the same in a worker.
    read = ([(file, _read(file)) for file in batch] for batch in batches)
    for results in Workers().map(work, read, seconds=seconds):
        yield from results


def _read(file: str) -> Page | InputError:
    try:
        return read_page(file)
    except InputError as error:
        return error


def _extract_batch(
    batch: list[tuple[str, Page | InputError]], method: str, blocks: bool
) -> list[ExtractedFile]:
    from genretui.extract.main_text import extract_many

    pages = [(page.body or b"", page.content_type) for _, page in batch if isinstance(page, Page)]
    extractions = iter(extract_many(pages, method))
    return [
        _result(file, next(extractions), blocks)
        if isinstance(page, Page)
        else ExtractedFile(file, error=str(page))
        for file, page in batch
    ]


def _result(file: str, page: Extraction, blocks: bool) -> ExtractedFile:
    if page.error:
        return ExtractedFile(file, error=f"Cannot read {file}: {page.error}.")
    if not blocks:
        return ExtractedFile(file, page.title, page.text)
    from genretui.extract.measures import measured_blocks

    return ExtractedFile(file, page.title, page.text, blocks=measured_blocks(page))
