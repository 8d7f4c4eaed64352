"""The genre tree's coverage, and the built-in model alone, on artists that it never saw."""

import re
import time

import numpy as np
from auto_sets import held_out_weights
from builtin_model.examples import TREE, Example, genres_of, read_set, share_of, views
from harness import parser, verdict

from genretui.analysis.builtin import builtin_model, guess_texts


def coverage(data):
    labels = [label for row in read_set(data, "leads") for label in row["genres"]]
    titles = [re.sub(r" \(.*\)", "", label.rpartition("#")[2]) for label in labels]
    verdict("labels listed in the tree", np.mean([*map(TREE.knows, titles)]), at_least=0.9, unit="")


def examples_of(rows):
    return [
        Example(row["artist"], row["content"], genres_of(row)) for row in rows if genres_of(row)
    ]


def score(name, examples):
    """A text that the model stays out of counts as a wrong answer."""
    guesses = guess_texts(example.text for example in examples)
    families = [guesses.model.families[best] for best in guesses.families.argmax(axis=1)]
    rows = list(zip(examples, families, guesses.styles(), strict=True))
    family = guesses.applies & [f in map(TREE.family, e.genres) for e, f, _ in rows]
    style = guesses.applies & [styles[0][0] in e.genres for e, _, styles in rows]
    sure = guesses.applies & (guesses.families.max(axis=1) >= 0.8)
    figures = family.mean(), style.mean(), sure.mean(), family[sure].mean()
    print(f"      {name:<20}{len(examples):>6}", *(f"{figure:>9.3f}" for figure in figures))
    return figures


def accuracy(data):
    fifth = {
        name: examples_of(row for row in read_set(data, name) if share_of(row["artist"], 5) == 0)
        for name in ("leads", "people")
    }
    parts = [view for example in fifth["people"] for view in views(example)]
    print(
        f"      {'':<20}{'Texts':>6}", *(f"{h:>9}" for h in ("Family", "Style", "Sure", "Of those"))
    )
    family, style, sure, right = score("openings", fifth["leads"])
    score("whole articles", fifth["people"])
    score("a fan wiki", examples_of(read_set(data, "fandom")))
    score("random passages", [part for part in parts if part.view == "passages"])
    score("critics' quotations", [part for part in parts if part.view == "quotations"])
    verdict("the family is one of the artist's", family, at_least=0.9, unit="")
    verdict("so is the first style", style, at_least=0.6, unit="")
    verdict("answers at 0.8 or more", sure, at_least=0.5, unit="")
    verdict("of those, right", right, at_least=0.9, unit="")


def speed(data):
    start = time.process_time()
    builtin_model().read(["jazz"])
    verdict("loading", 1000 * (time.process_time() - start), at_most=100, unit=" ms")
    for name, count in ("four-genres", 2500), ("leads", 100_000):
        rows = read_set(data, name)
        start = time.process_time()
        _ = guess_texts(rows[n % len(rows)]["content"] for n in range(count)).families
        print(f"      {count:,} texts from {name}: {time.process_time() - start:.1f} s")


if __name__ == "__main__":
    data = parser(__doc__).parse_args().data
    coverage(data)
    with held_out_weights(data):
        speed(data)
        accuracy(data)
