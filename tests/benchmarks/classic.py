"""Exact leave-one-out of knn1, knn7 and nb: its agreement with the slow version, and its speed."""

import json
import sys
import tempfile
from gzip import open as open_gzip
from pathlib import Path
from statistics import median

from harness import GENRETUI, parser, run, verdict

PEER = (sys.executable, Path(__file__).with_name("classic_peer.py"))
EVALUATE = ("evaluate", "--model", "knn1,knn7,nb")


def from_nothing(source):
    """The runs of `import` and `evaluate`, into an empty library."""
    with tempfile.TemporaryDirectory() as folder:
        genretui = (GENRETUI, "--library", Path(folder) / "library.db")
        return run(*genretui, "import", source), run(*genretui, *EVALUATE)


def check_agreement(source):
    sys.path.append(str(Path(__file__).parents[2]))
    from genretui import api
    from tests.engine import slow

    with open_gzip(source) as lines:
        rows = [(row["artist"], row["genres"][0], row["content"]) for row in map(json.loads, lines)]
    collection, differing, error = slow.collection_of(rows), 0, 0.0
    with api.library_from([source]) as library:
        analysis = api.Analysis(library)
        results = analysis.evaluate(["knn1", "knn7", "nb"]).results
        for predictions in zip(*(result.predictions for result in results), strict=True):
            name = predictions[0].artist
            others, query = slow.without(collection, name), collection[name][1]
            near = slow.neighbours(others, query)[:7]
            expected = [
                slow.vote(others, near[:1]),
                slow.vote(others, near),
                slow.bayes(others, query),
            ]
            differing += expected != [prediction.predicted[0] for prediction in predictions]
            ours = {n.artist: n.similarity for n in analysis.neighbours(name).neighbours}
            error = max(error, *(abs(ours.get(other, 0) - cosine) for other, cosine in near))
    print(f"{source.name}:", ", ".join(f"{r.model} {r.accuracy:.4f}" for r in results))
    verdict("artists on whom the slow version differs", differing, at_most=0, unit="")
    verdict("greatest difference in a cosine", error, at_most=1e-6, unit="")


def race(source):
    rounds = [(from_nothing(source), run(*PEER, "shortcut", source)) for _ in range(5)]
    importing, evaluating = (median(ours[step].seconds for ours, _ in rounds) for step in (0, 1))
    shortcut = median(peer.seconds for _, peer in rounds)
    refit = float(run(*PEER, "refit", source, 40).stdout)
    print(f"{source.name}: import {importing:.2f} s, evaluate {evaluating:.2f} s")
    print(f"scikit-learn: shortcut {shortcut:.2f} s, refit of each fold {refit:.0f} s")
    verdict("against the inexact shortcut", shortcut / (importing + evaluating), at_least=2.3)
    verdict("against a refit of each fold", refit / (importing + evaluating), at_least=100)


if __name__ == "__main__":
    data = parser(__doc__).parse_args().data
    race(data / "four-genres.jsonl.gz")
    check_agreement(data / "lab80.jsonl.gz")
