import io
import json
import os
import subprocess
import sys

import numpy as np
import pytest
from rich.console import Console

from genretui import api
from genretui.core.errors import InputError
from genretui.core.settings import LINEAR_MODELS
from genretui.report.curve import LossCurve
from tests.helpers import make_library, run, run_json, topical_rows

TEXTS = {f"{genre} {name}": text for name, genre, text in topical_rows(6, seed=1)}


@pytest.fixture
def library():
    with make_library(os.environ["GENRETUI_LIBRARY"], topical_rows(24)) as made:
        yield made


@pytest.fixture
def model_file(library, tmp_path):
    api.train(api.Analysis(library)).save(tmp_path / "model")
    return tmp_path / "model"


@pytest.mark.parametrize("model", LINEAR_MODELS)
@pytest.mark.parametrize("multi_label", [False, True])
def test_a_saved_model_answers_as_the_library_does(library, tmp_path, model, multi_label):
    text = api.TextOptions(stop_words="5", stem="porter", word_ngrams=2, min_df=2)
    analysis = api.Analysis(library, api.Settings(text=text, multi_label=multi_label))
    api.train(analysis, model).save(tmp_path / "model.npz")
    loaded = api.load_model(tmp_path / "model.npz")
    texts = TEXTS | {"empty": "", "foreign": "nothing known"}
    assert loaded.settings == analysis.settings
    assert [(a.predicted, a.scores) for a in loaded.classify(texts)] == [
        (a.predicted, a.scores) for a in analysis.classify_texts(texts, model)
    ]


def test_the_command_classifies_with_no_library(library, tmp_path):
    run("train", "--output", tmp_path / "model.npz")
    (tmp_path / "page.txt").write_text(TEXTS["jazz Artist 001"])
    absent, options = tmp_path / "absent.db", ("--model-file", tmp_path / "model.npz")
    (answer,) = run_json("--library", absent, "classify", *options, "--file", tmp_path / "page.txt")
    assert answer["predicted"] == "jazz"
    assert not absent.exists()


def test_json_gives_the_losses_and_a_pipe_gets_no_curve(library):
    result = run("train", "--optimiser", "gd", "--epochs", 3, "--json")
    printed = json.loads(result.stdout)
    assert printed["losses"] == sorted(printed["losses"], reverse=True)
    assert (len(printed["losses"]), printed["converged"], result.stderr) == (4, False, "")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_the_curve(library):
    screen, terminal = os.openpty()
    environment = os.environ | {"TERM": "xterm", "PYTHONUTF8": "1"}
    command = [sys.executable, "-m", "genretui", "train"]
    with subprocess.Popen(command, stderr=terminal, stdout=subprocess.DEVNULL, env=environment):
        os.close(terminal)
        drawn = b""
        while b"epoch" not in drawn:
            drawn += os.read(screen, 65536)
    os.close(screen)
    assert "┤" in drawn.decode(errors="replace")


def test_a_run_that_diverges_leaves_the_old_file(model_file):
    before = model_file.read_bytes()
    result = run("train", "--optimiser", "gd", "--rate", 1e9, "--output", model_file, status=1)
    assert "diverged" in result.stderr
    assert model_file.read_bytes() == before


@pytest.mark.parametrize("options", [("--model", "auto"), ("--loss", "bce"), ("--folds", 3)])
def test_wrong_usage(library, options):
    assert not run("train", *options, status=2).stdout


def rewrite(path, **changes):
    with np.load(path) as arrays:
        parts = dict(arrays)
    about = json.loads(parts["about"].tobytes()) | changes.pop("about", {})
    with path.open("wb") as file:
        np.savez(file, **parts | changes | {"about": np.uint8(list(json.dumps(about).encode()))})


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.unlink(), "Cannot read"),
        (lambda path: path.write_text(""), "not a model"),
        (lambda path: path.write_bytes(path.read_bytes()[:500]), "not a model"),
        (lambda path: rewrite(path, bias=np.zeros(9)), "damaged"),
        (lambda path: rewrite(path, bias=np.full(3, np.nan)), "damaged"),
        (lambda path: rewrite(path, bias=np.array([{}, {}, {}])), "damaged"),
        (lambda path: rewrite(path, about={"settings": []}), "damaged"),
        (lambda path: rewrite(path, about={"format": 3}), "newer"),
    ],
)
def test_a_bad_file_is_a_clear_error(model_file, spoil, message):
    spoil(model_file)
    with pytest.raises(InputError, match=message):
        api.load_model(model_file)


def draw(losses, width=16, encoding="utf-8"):
    file = io.TextIOWrapper(io.BytesIO(), encoding=encoding)
    Console(file=file, width=width).print(LossCurve(losses, height=2))
    return file.buffer.getvalue().decode(encoding).splitlines()


def test_the_curve_runs_from_the_first_loss_to_the_last():
    assert draw([2, 0])[:3] == ["        2 ┤⠑⠤⡀  ", "        0 ┤  ⠈⠒⢄", "          └─────"]
    assert draw([2, 0], encoding="ascii")[0] == "        2 +***  "
    assert draw([2, 1, 0.5], width=40)[-1].endswith("epoch 2, loss 0.5")


@pytest.mark.parametrize("losses", [[], [1.0], [0.0, 0.0], [1 / n for n in range(1, 3000)]])
@pytest.mark.parametrize("width", [5, 80])
def test_any_curve_fits_its_width(losses, width):
    assert max(map(len, draw(losses, width))) <= width


def test_raw_counts_and_the_plain_rule_are_saved(library, tmp_path):
    training = api.TrainOptions(loss="mistakes", inputs="counts")
    analysis = api.Analysis(library, api.Settings(training=training))
    api.train(analysis, "perceptron").save(tmp_path / "model.npz")
    loaded = api.load_model(tmp_path / "model.npz")
    assert loaded.classify(TEXTS) == analysis.classify_texts(TEXTS, "perceptron")
    assert loaded.vectors(["wb wb wb unknown"]).sum() == 3


def test_a_format_1_file_opens(model_file):
    expected = api.load_model(model_file).classify(TEXTS)
    with np.load(model_file) as arrays:
        parts = dict(arrays)
    about = json.loads(parts["about"].tobytes()) | {"format": 1}
    del about["held_out_losses"]
    about["settings"] = {
        "method": "auto",
        "text": dict.fromkeys(["stop_words", "numbers", "stem", "lemmas"])
        | {"word_ngrams": 1, "char_ngrams": 0, "min_df": 1, "hide_genres": False},
        "training": dict.fromkeys(["loss", "optimiser", "rate", "epochs", "batch_size", "penalty"]),
        "multi_label": False,
        "folds": None,
        "seed": 0,
    }
    with model_file.open("wb") as file:
        np.savez(file, **parts | {"about": np.uint8(list(json.dumps(about).encode()))})
    assert api.load_model(model_file).classify(TEXTS) == expected


def test_optimisers_are_compared_on_the_same_held_out_artists(library):
    runs = run_json("train", "--optimiser", "gd,adam", "--epochs", 5)["runs"]
    assert [each.pop("optimiser") for each in runs] == ["gd", "adam"]
    alone = run_json("train", "--optimiser", "adam", "--epochs", 5, "--hold-out", 0.2)
    assert alone == {"model": "softmax", **runs[1]}
    assert len(alone["held_out_losses"]) == 6
    assert alone["notes"][-1] == "Held out 5 of 24 artists."
    chart = run("train", "--optimiser", "gd,adam", "--epochs", 5).stdout.partition("└")[0]
    assert set("abAB") - set(chart) <= {"A"}  # Two curves may end in one cell.


def test_an_optimiser_that_diverges_is_named_and_the_others_are_kept(library):
    result = run("train", "--optimiser", "gd,newton", "--rate", 1e9, "--json", status=1)
    assert "gd: Training diverged" in result.stderr
    assert [each["optimiser"] for each in json.loads(result.stdout)["runs"]] == ["newton"]


@pytest.mark.parametrize(
    "options",
    [("--optimiser", "gd,adam", "-o", "m"), ("--hold-out", 0.99), ("--optimiser", "gd,x")],
)
def test_wrong_comparisons(library, options):
    assert not run("train", *options, status=2).stdout
