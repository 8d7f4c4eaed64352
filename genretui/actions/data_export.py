"""A library's numbers as files that scipy, pandas and networkx each read with one call."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from scipy.sparse import csr_array, save_npz

from genretui.analysis.analysis import Analysis
from genretui.core import cells
from genretui.core.errors import GenretuiError, NotEnoughDataError
from genretui.core.files import atomic_write, check_output, starts_with
from genretui.core.names import printable
from genretui.engine.model import rounded
from genretui.engine.similarity import Nearest, Similarity
from genretui.report.spreadsheet import csv_file

_MOST_SIMILARITIES = 10_000_000  # Every pair up to 3,162 artists; past that, each one's nearest.
_GUIDE = """genretui data

Row i of each matrix is the artist in row i of artists.csv, counting from 0.

counts.npz          artists x terms                  scipy.sparse.load_npz
terms.csv           the term of each column          pandas.read_csv(keep_default_na=False)
artists.csv         labels, and places on the map    pandas.read_csv
similarities.npz    ntc.ntc cosines, row as query    scipy.sparse.load_npz
neighbours.graphml  each artist's nearest            networkx.read_graphml
predictions.csv     cross-validated answers          pandas.read_csv
"""
_FILES = ("README.txt", *(line.split()[0] for line in _GUIDE.splitlines()[4:]))
_ARTISTS = ("row", "artist", "label", "genres", "accepted", "x", "y")
_PREDICTIONS = ("row", "model", "artist", "genres", "predicted", "confidence", "correct", "fold")


def export_data(
    analysis: Analysis,
    folder: str | Path,
    models: str | Iterable[str] = (),
    k: int = 10,
    *,
    force: bool = False,
) -> None:
    """Every artist that has text, labelled or not. `k` is the number of neighbours in the graph."""
    folder, snapshot = Path(folder), analysis.snapshot
    _check_folder(folder, force=force)
    rows = np.flatnonzero(snapshot.has_terms)
    if len(rows) < 2:
        raise NotEnoughDataError("It takes at least two artists with text.")
    documents, counts = (
        [snapshot.documents[row] for row in rows.tolist()],
        snapshot.counted.rows(rows),
    )
    names, labels = [d.artist for d in documents], ["".join(d.genres[:1]) for d in documents]
    # First, as an evaluation needs much memory that it does not keep.
    predictions = csv_file([_PREDICTIONS, *_predictions(analysis, models, names)])
    nearest = Similarity(counts, held_out=True).nearest(
        np.arange(len(rows)),
        max(k, _MOST_SIMILARITIES // len(rows)),
        snapshot.runtime.map_blocks,
        snapshot.corpus.on_progress,
    )
    nearest = Nearest(nearest.rows, rounded(nearest.similarities))
    artists = [
        (row, d.artist, labels[row], cells.joined(d.genres), cells.joined(d.accepted), p.x, p.y)
        for row, (d, p) in enumerate(zip(documents, analysis.map(), strict=True))
    ]
    contents = {
        "README.txt": _GUIDE.encode(),
        "counts.npz": counts,
        "terms.csv": csv_file([("column", "term"), *enumerate(snapshot.counted.terms)]),
        "artists.csv": csv_file([_ARTISTS, *artists]),
        "similarities.npz": _as_matrix(nearest),
        "neighbours.graphml": _graphml(names, labels, nearest.first(k)),
        "predictions.csv": predictions,
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in contents.items():
        with atomic_write(folder / name, force=True) as file:
            if isinstance(content, bytes):
                file.write(content)
            else:
                save_npz(file, content, compressed=False)


def _check_folder(folder: Path, *, force: bool) -> None:
    """Files may be replaced only where an earlier export has left its README."""
    if folder.is_dir():
        guide = folder / _FILES[0]
        is_ours = guide.is_file() and starts_with(_GUIDE.partition("\n")[0])(guide)
        for name in _FILES:
            check_output(folder / name, same_kind=lambda _: is_ours, force=force)
    elif folder.exists():
        raise GenretuiError(f"{folder} is a file. Name a folder.")


def _predictions(
    analysis: Analysis, models: str | Iterable[str], names: Sequence[str]
) -> Iterator[Sequence[object]]:
    """None where too few artists have labels."""
    try:
        results = analysis.evaluate(models).results
    except NotEnoughDataError:
        return
    row_of = {name: row for row, name in enumerate(names)}
    for record in (record for result in results for record in result.records()):
        yield (row_of[record["artist"]], *map(record.get, _PREDICTIONS[1:]))


def _as_matrix(nearest: Nearest) -> csr_array:
    size, found = len(nearest.rows), nearest.similarities > 0
    ends = np.concatenate([[0], found.sum(axis=1).cumsum()])
    parts = nearest.similarities[found], nearest.rows[found], ends
    return csr_array(parts, shape=(size, size)).sorted_indices()


def _graphml(names: Sequence[str], labels: Sequence[str], nearest: Nearest) -> bytes:
    add = ElementTree.SubElement
    root = ElementTree.Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    keys = [("node", "row", "int"), ("node", "genre", "string"), ("edge", "weight", "double")]
    for owner, name, kind in keys:
        add(root, "key", {"id": name, "for": owner, "attr.name": name, "attr.type": kind})
    graph, ids = add(root, "graph", edgedefault="directed"), list(map(printable, names))
    for row, label in enumerate(labels):
        node = add(graph, "node", id=ids[row])
        add(node, "data", key="row").text = str(row)
        add(node, "data", key="genre").text = printable(label)
    for row, place in np.argwhere(nearest.similarities > 0).tolist():
        edge = add(graph, "edge", source=ids[row], target=ids[nearest.rows[row, place]])
        add(edge, "data", key="weight").text = str(nearest.similarities[row, place])
    text: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return text
