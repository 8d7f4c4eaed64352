"""Score the `auto` extractor on sites that it was not trained on, and train the shipped weights.

Labels: extract-snippets by Adrien Barbaresi and the trafilatura contributors (Apache-2.0), and
extract-texts, the development split of Murrough Foley's WCXB (CC BY 4.0).
"""

import json
import tempfile
import zlib
from functools import partial

import harness
import numpy as np
import torch
from extraction import command
from extractor import sets
from extractor.examples import read_examples, site_of
from extractor.training import Recipe, train

from genretui.extract.auto import WEIGHTS, choose
from genretui.extract.learned.network import Scorer
from genretui.extract.main_text import extract_with


def fold_of(site, folds):
    return zlib.crc32(site.encode()) % folds


def held_out_lines(folder, scorers):
    """What `genretui extract --json` would print, by the scorer that never saw each page's site."""
    for file, labels in sets.labels_of(folder).items():
        scorer = scorers[fold_of(site_of(labels["url"] or file), len(scorers))]
        page = (folder / file).read_bytes(), "text/html"
        [found] = extract_with(partial(choose, scorer=scorer), [page], collapse_menus=True)
        yield json.dumps({"file": file, "text": found.text})


def validate(folders, examples, folds, score):
    scorers = [
        Scorer(train([e for e in examples if fold_of(e.site, folds) != fold], Recipe()))
        for fold in range(folds)
    ]
    print(f"Held out by site, {folds} folds, {len({e.site for e in examples})} sites")
    for folder, target in zip(folders, (0.935, 0.85), strict=True):
        lines = list(held_out_lines(folder, scorers))
        harness.verdict(f"F1 on {folder.name}", score(folder, lines), at_least=target, unit="")
    compare_on_news(folder, lines, score)


def compare_on_news(folder, lines, score):
    """By runs of four words, on the pages whose metadata calls them news."""
    labels = sets.labels_of(folder)
    news = [file for file in labels if b'"NewsArticle"' in (folder / file).read_bytes()]
    pages = [folder / file for file in news]
    peer = harness.run(*command("trafilatura"), *pages).stdout.splitlines()
    with tempfile.TemporaryDirectory() as scratch:
        subset = sets.subset_of(folder, news, scratch)
        ours, theirs = (score(subset, each, shingles=True) for each in (lines, peer))
    print(f"{len(news)} news pages, by runs of four words: {ours:.3f}; trafilatura {theirs:.3f}")


def main():
    parser = sets.parser(__doc__)
    parser.add_argument("--folds", type=int, default=5, help="0 skips the validation")
    parser.add_argument("--write", action="store_true", help="replace the shipped weights")
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    with tempfile.TemporaryDirectory() as scratch:
        folders = [harness.unpack(options.data, name, scratch) for name in sets.SETS]
        examples = [example for folder in folders for example in read_examples(folder)]
        if options.write:
            np.savez_compressed(str(WEIGHTS), **train(examples, Recipe()))
        if options.folds:
            validate(folders, examples, options.folds, sets.load_scorer(options))


if __name__ == "__main__":
    main()
