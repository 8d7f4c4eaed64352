"""Train the built-in model, and write its weights."""

from pathlib import Path

import numpy as np
from builtin_model.examples import held_out, labelled_examples, lexicon_examples, share_of, views
from builtin_model.training import train
from harness import parser

from genretui.analysis.builtin import WEIGHTS

CALIBRATION_PARTS = 13


def examples_of(data, *, hold_out):
    """Those to learn from, and those of other artists, to calibrate on."""
    is_scored = held_out(data) if hold_out else lambda _: False
    whole = [example for example in labelled_examples(data) if not is_scored(example.artist)]
    learning, calibrating = [], []
    for example in whole:
        is_spared = share_of(example.artist, CALIBRATION_PARTS) == 0
        (calibrating if is_spared else learning).extend(views(example))
    return [*learning, *lexicon_examples(learning)], calibrating


def write_weights(data, path, *, hold_out):
    np.savez(path, **train(*examples_of(data, hold_out=hold_out)))


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--out", type=Path, default=WEIGHTS)
    arguments.add_argument(
        "--hold-out", action="store_true", help="leave out the artists that benchmarks score"
    )
    options = arguments.parse_args()
    write_weights(options.data, options.out, hold_out=options.hold_out)
