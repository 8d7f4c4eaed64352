"""Twenty labels in the review queue's order, against twenty at random.

A third of the artists are never offered for review, and both orders are scored on those alone.
"""

import random

import numpy as np
from auto import analysis_of, keeping, scores, truths
from auto_sets import held_out_weights, one_genre_sets, some_of_each
from harness import parser, verdict

LABELS = 20
AT_ONCE = 5
"""Labels between two workings-out of the queue. The app works it out after each."""
SEEDS = range(8)


def trial(analysis, labelled, seed):
    """Accuracy and macro-F1 after the queue's labels, and after random ones."""
    truth, draw = truths(analysis), random.Random(seed)
    others = sorted(truth.keys() - labelled)
    tested = set(draw.sample(others, len(others) // 3))
    queued = set(labelled)
    for _ in range(LABELS // AT_ONCE):
        queued |= {i.artist for i in keeping(analysis, queued).review_queue(AT_ONCE, skip=tested)}
    drawn = [labelled | set(draw.sample(sorted({*others} - tested), LABELS)) for _ in range(3)]
    figures = [scores(keeping(analysis, each).classify(tested), truth) for each in (queued, *drawn)]
    return [*figures[0], *np.mean(figures[1:], axis=0)]


def check(data):
    gains = []
    print("Accuracy / macro-F1 by the queue and at random: from no labels; from one a genre")
    for name, artists in one_genre_sets(data).items():
        with analysis_of(artists) as analysis:
            starts = [[set()] * len(SEEDS)]
            starts += [[{artists[at].name for at in some_of_each(artists, 1, s)} for s in SEEDS]]
            means = [
                np.mean([trial(analysis, labelled, seed) for seed, labelled in enumerate(start)], 0)
                for start in starts
            ]
        cells = ("{:.3f} / {:.3f}  {:.3f} / {:.3f}".format(*figures) for figures in means)
        print(f"      {name:25}", "     ".join(cells), flush=True)
        gains.append([figures[:2] - figures[2:] for figures in means])
    for start, gain in zip(("no labels", "one a genre"), np.mean(gains, axis=0), strict=True):
        verdict(f"from {start}, gain in accuracy", gain[0], at_least=0, unit="")
        verdict(f"from {start}, gain in macro-F1", gain[1], at_least=0, unit="")


if __name__ == "__main__":
    given = parser(__doc__).parse_args()
    with held_out_weights(given.data):
        check(given.data)
