"""`auto` beside a balanced linear SVM: accuracy, calibration, time and memory."""

import json
import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path
from statistics import median

import numpy as np
from auto_sets import held_out_weights
from harness import GENRETUI, parser, run, verdict
from synthetic import write_collection

from genretui import api
from genretui.core.settings import LINEAR_MODELS, OPTIMISERS

PEER = (sys.executable, Path(__file__).with_name("learned_peer.py"))
# The least accuracy (or micro-F1) and macro-F1.
TARGETS = {"lab80": [0.96], "four-genres": [], "styles": [0.615, 0.56], "multi-genre": [0.65, 0.55]}


def calibration_error(predictions):
    """The mean gap between confidence and accuracy, over ten bins of equal size."""
    ranked = sorted(predictions, key=lambda each: each.confidence)
    gaps = np.array([each.confidence - each.correct for each in ranked])
    return sum(abs(part.sum()) for part in np.array_split(gaps, 10)) / len(gaps)


def check_accuracy(data):
    for name, targets in TARGETS.items():
        source, several = data / f"{name}.jsonl.gz", name == "multi-genre"
        peer = json.loads(run(*PEER, source, *["--multi-label"] * several).stdout)
        print(f"{name}: SVM {peer[0]:.3f} / {peer[1]:.3f}")
        with api.library_from([source]) as library:
            for folds in (5 if several else 10, None):
                analysis = api.Analysis(library, api.Settings(multi_label=several, folds=folds))
                result = analysis.evaluate(["auto"]).results[0]
                figures = result.micro_f1 if several else result.accuracy, result.macro_f1
                print(f"  auto, {result.protocol}: {figures[0]:.3f} / {figures[1]:.3f}")
        if not several:
            print(f"  calibration error {calibration_error(result.predictions):.3f}")
        titles = "micro-F1" if several else "accuracy", "macro-F1"
        for title, figure, target in zip(titles, figures, targets, strict=False):
            verdict(f"{name} {title}", figure, at_least=target, unit="")


def evaluate_cold(source):
    """The first `evaluate` after an import, which must also tokenise every page."""
    with tempfile.TemporaryDirectory() as folder:
        genretui = (GENRETUI, "--library", Path(folder) / "library.db")
        run(*genretui, "import", source)
        return run(*genretui, "evaluate", "--model", "auto")


def check_time(data):
    source = data / "four-genres.jsonl.gz"
    rounds = [(evaluate_cold(source).seconds, run(*PEER, source).seconds) for _ in range(3)]
    ours, peer = map(median, zip(*rounds, strict=True))
    print(f"2,500 artists: auto {ours:.2f} s, SVM {peer:.2f} s")
    verdict("share of the SVM's time", ours / peer, at_most=0.5)


def check_memory(data):
    with tempfile.TemporaryDirectory() as folder:
        done = evaluate_cold(write_collection(data, 25_000, Path(folder) / "artists.jsonl"))
    print(f"25,000 artists: auto {done.seconds:.1f} s")
    verdict("its memory", done.peak_mib, at_most=1907, unit=" MiB")


def check_convergence(data):
    for name in TARGETS:
        with api.library_from([data / f"{name}.jsonl.gz"]) as library:
            for optimiser in OPTIMISERS:
                training = api.TrainOptions(optimiser=optimiser)
                settings = api.Settings(training=training, multi_label=name == "multi-genre")
                analysis = api.Analysis(library, settings)
                for model in LINEAR_MODELS:
                    print(name, model, optimiser, api.train(analysis, model).notes[-1], flush=True)


def check_refits(data):
    """How often auto's quick leave-one-out gives the answer of a model refitted for each artist."""
    for name in ("lab80", "styles"):
        with api.library_from([data / f"{name}.jsonl.gz"]) as library:
            analysis = api.Analysis(library)
            quick = analysis.evaluate(["auto"]).results[0]
            refitted = analysis.runner("auto").refit(len(quick.predictions)).chosen.argmax(axis=1)
            answers = [quick.genres.index(each.predicted[0]) for each in quick.predictions]
            print(
                f"{name}: {(refitted == answers).mean():.3f} of the answers agree; accuracy "
                f"{quick.accuracy:.3f}, refitted {(refitted == analysis.dataset.labels).mean():.3f}"
            )


CHECKS = {
    "time": check_time,
    "memory": check_memory,
    "accuracy": check_accuracy,
    "convergence": check_convergence,
    "refits": check_refits,
}

if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--only", choices=CHECKS, help="the last two are slow, and run only so")
    given = arguments.parse_args()
    for check in [given.only] if given.only else ["time", "memory", "accuracy"]:
        with held_out_weights(given.data) if check in ("accuracy", "refits") else nullcontext():
            CHECKS[check](given.data)
