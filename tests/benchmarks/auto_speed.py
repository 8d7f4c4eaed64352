"""`auto` at scale: many genres, many artists, a second question and a new label.

The time on 100,000 short texts is compared with that of an earlier checkout, given as --against.
"""

import json
import os
import random
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from builtin_model.examples import TREE, read_set, sentences
from harness import GENRETUI, parser, run, verdict

SYNTHETIC = (sys.executable, Path(__file__).with_name("synthetic.py"))


def imported(folder, rows, command=(GENRETUI,), **options):
    with (source := folder / "artists.jsonl").open("w") as out:
        for name, genres, text in rows:
            row = {"artist": name, "genres": genres, "content_type": "text/plain", "content": text}
            print(json.dumps(row), file=out)
    genretui = (*command, "--library", folder / f"{len(command)}.db")
    run(*genretui, "import", source, **options)
    return genretui


def check_genres(given, folder):
    """Four in five of the artists are labelled, with the tree's own names as far as they go."""
    names, seconds = [*TREE.names, *(f"genre {n}" for n in range(1000))], {}
    for count in (100, 1000):
        (own := folder / str(count)).mkdir()
        rows = (
            (row["artist"], [names[(at // 5 * 4 + at % 5) % count]][: at % 5 < 4], row["content"])
            for at, row in enumerate(read_set(given.data, "four-genres"))
        )
        genretui = imported(own, rows)
        for command in (("evaluate",), ("classify", "--json")):
            done = run(*genretui, *command)
            seconds[count] = seconds.get(count, 0) + done.seconds
            title = f"{command[0]}, {count:,} genres, {done.seconds:.1f} s"
            verdict(title, done.peak_mib, at_most=953, unit=" MiB")
    verdict("time for ten times the genres", seconds[1000] / seconds[100], at_most=10)


def check_new_label(given, folder):
    from genretui import api

    rows = read_set(given.data, "four-genres")
    for labelled in (100, 2400):
        (own := folder / str(labelled)).mkdir()
        chosen = set(random.Random(0).sample(range(len(rows)), labelled))
        some = [
            (r["artist"], r["genres"] * (n in chosen), r["content"]) for n, r in enumerate(rows)
        ]
        with api.Library(imported(own, some)[-1]) as library:
            analysis, times = api.Analysis(library), []
            analysis.classify()
            for row in [row for n, row in enumerate(rows) if n not in chosen][:5]:
                library.artists.add(row["artist"], row["genres"])
                start = time.perf_counter()
                analysis = analysis.refreshed()
                analysis.classify()
                times.append(time.perf_counter() - start)
        verdict(
            f"answers after label {labelled + 1:,} of 2,500", median(times), at_most=1, unit=" s"
        )


def check_second_question(given, folder):
    run(*SYNTHETIC, "--data", given.data, "--artists", 25_000, source := folder / "artists.jsonl")
    with source.open(encoding="utf-8") as lines:
        first, *others = (json.loads(next(lines))["artist"] for _ in range(4))
    genretui = (GENRETUI, "--library", folder / "library.db")
    run(*genretui, "import", source)
    done = run(*genretui, "classify", first)
    print(
        f"      the first classify at 25,000 artists: {done.seconds:.1f} s, {done.peak_mib:.0f} MiB"
    )
    baseline = median(run(sys.executable, "-c", "import scipy.sparse").seconds for _ in range(5))
    for command in ("classify", "explain"):
        seconds = median(run(*genretui, command, artist).seconds for artist in others)
        verdict(
            f"a second {command}, against importing scipy.sparse", seconds / baseline, at_most=8
        )


def short_texts(data, count):
    """Four sentences each from the openings of a family's artists. One in ten has no label."""
    draw, pools = random.Random(0), {}
    for row in read_set(data, "leads"):
        pools.setdefault(TREE.family(row["genres"][0]), []).extend(sentences(row["content"]))
    families = sorted(filter(None, pools), key=lambda family: -len(pools[family]))[:10]
    for number in range(count):
        family = draw.choice(families)
        text = " ".join(draw.choices(pools[family], k=4))
        yield f"Artist {number}", [family][: number % 10], text


def check_short_texts(given, folder):
    genretui = imported(folder, short_texts(given.data, 100_000))
    ours = run(*genretui, "evaluate", "--model", "auto")
    print(f"      evaluate on 100,000 short texts: {ours.seconds:.1f} s, {ours.peak_mib:.0f} MiB")
    done = run(*genretui, "classify", "--json")
    verdict(f"classify there, {done.seconds:.1f} s", done.peak_mib, at_most=3814, unit=" MiB")
    if given.against:
        where = {"cwd": given.against, "env": os.environ | {"PYTHONPATH": str(given.against)}}
        command = sys.executable, "-m", "genretui"
        earlier = imported(folder, short_texts(given.data, 100_000), command, **where)
        theirs = run(*earlier, "evaluate", "--model", "auto", **where)
        verdict("share of the earlier time", ours.seconds / theirs.seconds, at_most=0.5)


CHECKS = {
    "genres": check_genres,
    "second": check_second_question,
    "short": check_short_texts,
    "label": check_new_label,  # Last, as it makes this process large, and a child starts as large.
}

if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--only", choices=CHECKS)
    arguments.add_argument("--against", type=Path, help="the folder of an earlier checkout")
    options = arguments.parse_args()
    for check in [options.only] if options.only else CHECKS:
        with TemporaryDirectory() as scratch:
            CHECKS[check](options, Path(scratch))
