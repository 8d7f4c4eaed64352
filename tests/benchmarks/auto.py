"""`auto` with no labels, a few and all, with built-in weights that never saw the artists scored."""

import json
import random
from contextlib import contextmanager
from functools import partial
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from auto_sets import (
    TEN,
    fifth,
    held_out_weights,
    one_genre_sets,
    regrouped,
    some_of_each,
    whole,
    without_openings,
)
from builtin_model.examples import TREE, genres_of
from harness import parser, verdict
from sklearn.metrics import f1_score

from genretui import api
from genretui.core.artists import Document

SURE = 0.8
SEEDS = range(5)
# The least accuracy and macro-F1, with no labels, three a genre and all.
TARGETS = {
    "lab80": [(0.95,), (), ()],
    "styles": [(0.55, 0.50), (0.60, 0.56), (0.694, 0.688)],
}


@contextmanager
def analysis_of(artists, settings=None):
    with TemporaryDirectory() as folder:
        rows = (
            {"artist": name, "genres": genres, "content_type": "text/plain", "content": text}
            for name, genres, text in artists
        )
        (path := Path(folder) / "artists.jsonl").write_text("\n".join(map(json.dumps, rows)))
        with api.library_from([path]) as library:
            yield api.Analysis(library, settings)


def keeping(analysis, names):
    """With only these artists' labels."""
    documents = [
        d if d.artist in names else Document(d.artist, (), (), d.page_keys)
        for d in analysis.snapshot.documents
    ]
    return analysis.variant(documents=documents)


def truths(analysis):
    return {d.artist: d.genres[0] for d in analysis.snapshot.documents}


def scores(answers, truth):
    """Accuracy and macro-F1. No answer, or a built-in family, is a wrong answer."""
    given, said = [truth[a.artist] for a in answers], ["".join(a.predicted) for a in answers]
    f1 = f1_score(given, said, labels=sorted(set(given)), average="macro")
    return np.mean(np.array(given) == said), f1


def sureness(answers, right):
    sure = np.array([(answer.confidence or 0) >= SURE for answer in answers])
    return sure.mean(), np.array(right)[sure].mean()


def judge(title, figures, targets):
    for name, figure, target in zip(("accuracy", "macro-F1"), figures, targets, strict=False):
        verdict(f"{title}, {name}", figure, at_least=target, unit="")


def check_one_genre(data, is_wanted):
    print(
        "Accuracy / macro-F1 with no labels, 3 a genre and all. With none: sure, and right of those"
    )
    for name, artists in one_genre_sets(data).items():
        if not is_wanted(name):
            continue
        with analysis_of(artists) as analysis:
            truth = truths(analysis)
            answers = keeping(analysis, ()).classify(genres=sorted(set(truth.values())))
            few = [
                scores(keeping(analysis, {artists[at].name for at in chosen}).classify(), truth)
                for chosen in (some_of_each(artists, 3, seed) for seed in SEEDS)
            ]
            [result] = analysis.evaluate("auto").results
        figures = scores(answers, truth), np.mean(few, axis=0), (result.accuracy, result.macro_f1)
        sure = sureness(answers, [a.predicted == (truth[a.artist],) for a in answers])
        cells = "   ".join(f"{one:.3f} / {other:.3f}" for one, other in (*figures, sure))
        print(f"      {name:25} {len(truth):5} {cells}", flush=True)
        for case in zip(("no", "few", "all"), figures, TARGETS.get(name, ()), strict=False):
            judge(f"{name}, {case[0]} labels", *case[1:])


def check_several_genres(data):
    with analysis_of(whole(data, "multi-genre"), api.Settings(multi_label=True)) as analysis:
        [result] = analysis.evaluate("auto").results
    verdict("multi-genre, micro-F1", result.micro_f1, at_least=0.69, unit="")
    verdict("multi-genre, macro-F1", result.macro_f1, at_least=0.613, unit="")


def check_tree(data):
    artists = [a for a in fifth(data, "leads") if genres_of({"genres": a.genres})]
    own = {artist.name: genres_of({"genres": artist.genres}) for artist in artists}
    with analysis_of([artist._replace(genres=[]) for artist in artists]) as analysis:
        answers = [answer for answer in analysis.classify() if answer.artist in own]
    right = ["".join(a.predicted) in map(TREE.family, own[a.artist]) for a in answers]
    style = np.mean([bool(a.styles) and a.styles[0] in own[a.artist] for a in answers])
    sure, precision = sureness(answers, right)
    verdict("leads, the family is one of the artist's", np.mean(right), at_least=0.9, unit="")
    verdict("leads, so is the first style", style, at_least=0.6, unit="")
    verdict("leads, answers at 0.8 or more", sure, at_least=0.5, unit="")
    verdict("leads, right among those", precision, at_least=0.9, unit="")


def check_other_families(data):
    """Two or three of ten families have labels, for 5, 15 or half of their artists."""
    articles = regrouped(fifth(data, "people") + whole(data, "fandom"), TEN)
    articles = list({artist.name: artist for artist in articles}.values())
    sets = {
        "openings": regrouped(fifth(data, "leads"), TEN),
        "articles": articles,
        "no openings": without_openings(articles),
    }
    families = TEN.split(";")
    lists = random.Random(0).sample([*combinations(families, 2), *combinations(families, 3)], 24)
    for name, artists in sets.items():
        forced, tagged, gaps = [], [], []
        with analysis_of(artists) as analysis:
            truth = truths(analysis)
            for trial, genres in enumerate(lists):
                chosen = (
                    artists[at] for at in some_of_each(artists, (5, 15, 999)[trial % 3], trial)
                )
                partial = keeping(analysis, {a.name for a in chosen if a.genres[0] in genres})
                answers = partial.classify()
                sure = {a.artist: a.predicted[0] for a in answers if (a.confidence or 0) >= SURE}
                own = [a.artist for a in answers if truth[a.artist] in genres]
                others = [a.artist for a in answers if truth[a.artist] not in genres]
                tagged.append(np.mean([sure.get(artist) == truth[artist] for artist in own]))
                forced.append(np.mean([sure.get(artist) in genres for artist in others]))
                right = np.mean([_is_of(artist, genre, truth) for artist, genre in sure.items()])
                gaps.append(partial.reliability("auto", SURE).expected_precision - right)
        print(
            f"      {name}: at worst {max(forced):.1%} and {min(tagged):.1%}; "
            f"the printed precision is off by {np.mean(gaps):+.3f}"
        )
        verdict(
            f"{name}, other families' artists given yours",
            100 * np.mean(forced),
            at_most=5,
            unit="%",
        )
        verdict(
            f"{name}, your families' artists tagged", 100 * np.mean(tagged), at_least=60, unit="%"
        )


def _is_of(artist, genre, truth):
    return truth[artist] == genre or (
        genre not in TEN.split(";") and TREE.within(genre, truth[artist])
    )


CHECKS = {
    "targets": partial(check_one_genre, is_wanted=TARGETS.__contains__),
    "proxies": partial(check_one_genre, is_wanted=lambda name: name not in TARGETS),
    "several": check_several_genres,
    "tree": check_tree,
    "others": check_other_families,
}

if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--only", choices=CHECKS)
    given = arguments.parse_args()
    checks = [given.only] if given.only else list(CHECKS)
    if "targets" in checks:
        # Holding out every scored set at once would leave next to no article on country or rock.
        with held_out_weights(given.data, scored=tuple(TARGETS)):
            CHECKS[checks.pop(0)](given.data)
    if checks:
        with held_out_weights(given.data):
            for check in checks:
                CHECKS[check](given.data)
