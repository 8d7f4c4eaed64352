"""Train the built-in model, and write its weights."""

from pathlib import Path

import numpy as np
from builtin_model.examples import (
    SCORED_SETS,
    held_out,
    labelled_examples,
    lexicon_examples,
    share_of,
    unlabelled_examples,
    views,
)
from builtin_model.training import self_labelled, train
from harness import parser

from genretui.analysis.builtin import WEIGHTS
from genretui.engine.builtin.model import BuiltinModel

CALIBRATION_PARTS = 13


def write_weights(data, path, *, hold_out, scored=SCORED_SETS):
    """Trains twice: the first model labels the unlabelled texts for the second."""
    is_scored = held_out(data, scored) if hold_out else lambda _: False
    labelled = labelled_examples(data)
    unlabelled = [e for e in unlabelled_examples(data, labelled) if not is_scored(e.artist)]
    learning, calibrating = [], []
    for example in labelled:
        if not is_scored(example.artist):
            is_spared = share_of(example.artist, CALIBRATION_PARTS) == 0
            (calibrating if is_spared else learning).extend(views(example))
    learning += list(lexicon_examples(learning))
    first = BuiltinModel(train(learning, calibrating))
    learning += [view for example in self_labelled(first, unlabelled) for view in views(example)]
    np.savez(path, **train(learning, calibrating))


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--out", type=Path, default=WEIGHTS)
    arguments.add_argument(
        "--hold-out", action="store_true", help="leave out the artists that benchmarks score"
    )
    options = arguments.parse_args()
    write_weights(options.data, options.out, hold_out=options.hold_out)
