"""`similar`: how well it finds artists that share listeners, and its time and memory at scale."""

import json
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from auto_sets import held_out_weights
from builtin_model.examples import read_set
from harness import GENRETUI, parser, run, verdict

from genretui import api


def library_of(folder, name, texts):
    source, path = folder / f"{name}.jsonl", folder / f"{name}.db"
    with source.open("w", encoding="utf-8") as lines:
        for artist, text in texts:
            row = {"artist": artist, "content_type": "text/plain", "content": text}
            print(json.dumps(row), file=lines)
    run(GENRETUI, "--library", path, "import", source)
    return path


def precision(rows, found, k):
    gold = {row["artist"]: set(row["similar"][:k]) for row in rows}
    return statistics.mean(len(gold[artist] & set(own[:k])) / k for artist, own in found.items())


def quality(data, folder):
    rows = read_set(data, "listened-together")
    for name, words in ("articles", None), ("first 250 words", 250):
        texts = [(row["artist"], " ".join(row["content"].split(" ")[:words])) for row in rows]
        path = library_of(folder, name, texts)
        answers = json.loads(run(GENRETUI, "--library", path, "similar", "--json").stdout)
        found = {each["artist"]: [other["artist"] for other in each["similar"]] for each in answers}
        with api.Library(path) as library:
            analysis = api.Analysis(library)
            nearest = {each: analysis.neighbours(each, 10).neighbours for each in found}
        cosine = {each: [other.artist for other in own] for each, own in nearest.items()}
        for way, lists in ("ntc.ntc", cosine), ("similar", found):
            print(f"      {name}, {way}:", *(f"{precision(rows, lists, k):.3f}" for k in (5, 10)))
        if not words:
            verdict("P@5", precision(rows, found, 5), at_least=0.30, unit="")
            verdict("P@10", precision(rows, found, 10), at_least=0.35, unit="")


def scale(data, folder, source, artists, most_mib):
    rows = read_set(data, source)
    texts = ((f"Act {n}", f"{rows[n % len(rows)]['content']} {n}") for n in range(artists))
    path = library_of(folder, str(artists), texts)
    first = run(GENRETUI, "--library", path, "similar", "Act 0")
    print(f"      {artists:,} texts from {source}: the first answer takes {first.seconds:.0f} s")
    verdict("its memory", first.peak_mib, at_most=most_mib, unit=" MiB")
    with api.Library(path) as library:
        analysis = api.Analysis(library, lazy=True)
        analysis.similar("Act 0")
        start = time.perf_counter()
        for number in range(100):
            analysis.similar(f"Act {number}")
        verdict("each later answer", 10 * (time.perf_counter() - start), at_most=50, unit=" ms")


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--scale", type=float, default=1, help="of the large libraries' size")
    options = arguments.parse_args()
    with TemporaryDirectory() as temporary, held_out_weights(options.data):
        quality(options.data, Path(temporary))
        if options.scale:
            scale(options.data, Path(temporary), "people", int(25_000 * options.scale), 2048)
            scale(options.data, Path(temporary), "leads", int(100_000 * options.scale), 4096)
