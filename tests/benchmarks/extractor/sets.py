"""The two labelled sets of pages, and the script that scores extracted text against them."""

import json
import runpy
import shutil
import tempfile
from pathlib import Path

import harness

SETS = ("extract-snippets", "extract-texts")


def parser(description):
    arguments = harness.parser(description)
    arguments.add_argument(
        "--scorer", type=Path, help="the sets' score_extraction.py; by default, beside their folder"
    )
    return arguments


def load_scorer(options):
    """A function of a set's folder, lines of JSON and whether to score by runs of four words."""
    path = options.scorer or options.data.resolve().parent / "score_extraction.py"
    return runpy.run_path(str(path))["score"]


def labels_of(folder):
    return json.loads((folder / "gold.json").read_text(encoding="utf-8"))


def subset_of(folder, files, scratch):
    """Some of a set's pages, as a set of their own."""
    subset, labels = Path(tempfile.mkdtemp(dir=scratch)), labels_of(folder)
    gold = json.dumps({file: labels[file] for file in files})
    (subset / "gold.json").write_text(gold, encoding="utf-8")
    for file in files:
        shutil.copy(folder / file, subset)
    return subset
