"""One `compare` of twelve settings, against twelve calls of `evaluate`."""

import json
import shutil
import tempfile
from itertools import product
from pathlib import Path

from harness import GENRETUI, parser, run, verdict

LISTS = {"--model": "knn1,knn7,nb", "--stem": "none,porter", "--stop-words": "none,en"}


def race(source, folder):
    """Both start from a library whose pages are already counted, which favours the twelve calls."""
    first, second = Path(folder, "first.db"), Path(folder, "second.db")
    run(GENRETUI, "--library", first, "import", source)
    run(GENRETUI, "--library", first, "terms")
    shutil.copy(first, second)
    words = [word for option in LISTS.items() for word in option]
    together = run(GENRETUI, "--library", first, "compare", "--json", *words)
    apart = []
    for values in product(*(values.split(",") for values in LISTS.values())):
        words = [word for option in zip(LISTS, values, strict=True) for word in option]
        apart.append(run(GENRETUI, "--library", second, "evaluate", "--json", *words))
    compared = [each["accuracy"] for each in json.loads(together.stdout)["runs"]]
    assert sorted(compared) == sorted(json.loads(e.stdout)["results"][0]["accuracy"] for e in apart)
    seconds = sum(each.seconds for each in apart)
    print(f"{source.name}: compare {together.seconds:.2f} s, twelve evaluations {seconds:.2f} s")
    verdict("compare against twelve evaluations", together.seconds / seconds, at_most=0.5)


if __name__ == "__main__":
    data = parser(__doc__).parse_args().data
    for name in ("styles", "four-genres"):
        with tempfile.TemporaryDirectory() as folder:
            race(data / f"{name}.jsonl.gz", folder)
