"""F1 and speed of every extraction method beside trafilatura, as whole processes on one core."""

import os
import sys
import tempfile
from statistics import median

import harness
from extractor import sets

TRAFILATURA = """
import json, sys, trafilatura
for file in sys.argv[1:]:
    with open(file, "rb") as page:
        text = trafilatura.extract(page.read(), include_comments=False)
    print(json.dumps({"file": file, "text": text}))
"""
OTHER_METHODS = ("all", "fusion", "density", "words")


def on_one_core():
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})


def command(method):
    if method == "trafilatura":
        return sys.executable, "-W", "ignore", "-c", TRAFILATURA
    return harness.GENRETUI, "extract", "--json", "--method", method


def tenth_of(folder, scratch):
    return sets.subset_of(folder, sorted(sets.labels_of(folder))[::10], scratch)


def measure(method, folders, score):
    """Print a row of the table, and return the seconds that each set took."""
    seconds, cells = [], []
    for folder in folders:
        pages = sorted(folder.glob("*.html"))
        run = harness.run(*command(method), *pages, preexec_fn=on_one_core)
        seconds.append(run.seconds)
        f1 = score(folder, run.stdout.splitlines())
        cells.append(f"F1 {f1:.3f} {len(pages) / run.seconds:6.1f} pages/s")
    note = "F1 on its own training pages: see train_extractor.py" if method == "auto" else ""
    print(f"{method:12}", *cells, note, sep="   ", flush=True)
    return seconds


def main():
    parser = sets.parser(__doc__)
    parser.add_argument("--vips", action="store_true", help="also on a tenth of the pages")
    options = parser.parse_args()
    score = sets.load_scorer(options)
    with tempfile.TemporaryDirectory() as scratch:
        folders = [harness.unpack(options.data, name, scratch) for name in sets.SETS]
        print(" " * 12, *(f"{name:23}" for name in sets.SETS), sep="   ")
        rounds = [[measure(m, folders, score) for m in ("trafilatura", "auto")] for _ in range(3)]
        for method in OTHER_METHODS:
            measure(method, folders, score)
        if options.vips:
            measure("vips", [tenth_of(folder, scratch) for folder in folders], score)
        for place, name in enumerate(sets.SETS):
            ratio = median(peer[place] / ours[place] for peer, ours in rounds)
            harness.verdict(f"auto against trafilatura on {name}", ratio, at_least=6)
        pages = [page for folder in folders for page in folder.glob("*.html")]
        run = harness.run(*command("auto"), *pages)
        print(f"auto on all cores: {len(pages) / run.seconds:.0f} pages/s")


if __name__ == "__main__":
    main()
