"""Every command at 80, 2,500 and 25,000 artists, with one text each and with ten web pages each."""

import json
import sys
import tempfile
from pathlib import Path

from classic import EVALUATE, PEER
from harness import GENRETUI, parser, run, verdict

SYNTHETIC = (sys.executable, Path(__file__).with_name("synthetic.py"))
TOKENISE = "import sys; from genretui import api; api.Analysis(api.Library(sys.argv[1]))"
COLD = ("import", "extract and tokenise", "nb", "knn1, knn7, nb")
LINEAR = ("import", "extract and tokenise", "nb", "export")


def steps(source, library, *, classic_only):
    """In the order that a user meets them, so each finds the caches that the others left."""
    with source.open(encoding="utf-8") as lines:
        artist = json.loads(next(lines))["artist"]
    genretui, report = (GENRETUI, "--library", library), library.with_suffix(".md")
    yield "import", (*genretui, "import", source)
    yield "list", (*genretui, "list")
    yield "extract and tokenise", (sys.executable, "-c", TOKENISE, library)
    yield "nb", (*genretui, "evaluate", "--model", "nb")
    yield "export", (*genretui, "export", report, "--model", "nb", "--no-figures")
    yield "knn1, knn7, nb", (*genretui, *EVALUATE)
    yield "neighbours", (*genretui, "neighbours", artist)
    if not classic_only:
        yield "auto", (*genretui, "evaluate", "--model", "auto")
        yield "classify", (*genretui, "classify", artist)
        yield "explain", (*genretui, "explain", artist)
    yield "relabel", (*genretui, "add", artist, "--relabel", "--genre", "another")
    yield "knn1, knn7, nb again", (*genretui, *EVALUATE)
    yield "dump", (*genretui, "dump", library.with_suffix(".dump.jsonl"))


def measure(data, artists, html_pages):
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "artists.jsonl"
        # In another process, since a child's peak memory is never less than its parent's.
        run(*SYNTHETIC, "--data", data, "--artists", artists, "--html-pages", html_pages, source)
        todo = steps(
            source, Path(folder) / "library.db", classic_only=html_pages and artists > 2500
        )
        runs = {name: run(*command) for name, command in todo}
        if artists == 25_000 and not html_pages:
            runs["scikit-learn's shortcut"] = run(*PEER, "shortcut", source)
    print(f"{artists:,} artists, {f'{html_pages} web pages' if html_pages else 'one text'} each")
    for name, done in runs.items():
        print(f"  {name:24} {done.seconds:8.2f} s {done.peak_mib:6.0f} MiB", flush=True)
    return runs


def check_growth(small, large):
    for name in LINEAR:
        verdict(f"{name}, 10x the input", large[name].seconds / small[name].seconds, at_most=12)


def check_against_the_shortcut(runs):
    ratio = runs["scikit-learn's shortcut"].seconds / sum(runs[name].seconds for name in COLD)
    verdict("exact leave-one-out against the inexact shortcut", ratio, at_least=2)


def check_memory_and_neighbours(runs):
    peak = max(runs[name].peak_mib for name in COLD)
    verdict("memory of exact leave-one-out", peak, at_most=1907, unit=" MiB")
    baseline = sorted(run(sys.executable, "-c", "import scipy.sparse").seconds for _ in range(5))[2]
    verdict(
        "neighbours against importing scipy.sparse",
        runs["neighbours"].seconds / baseline,
        at_most=5,
    )


if __name__ == "__main__":
    data = parser(__doc__).parse_args().data
    for html_pages in (0, 10):
        _, medium, large = (measure(data, artists, html_pages) for artists in (80, 2_500, 25_000))
        check_growth(medium, large)
        check_memory_and_neighbours(large)
        if not html_pages:
            check_against_the_shortcut(large)
