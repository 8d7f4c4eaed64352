from genretui import api
from genretui.core.settings import Settings, TextOptions
from genretui.ui.state import evaluator
from genretui.ui.state.preferences import Preferences
from tests.helpers import make_library, run_json, topical_rows
from tests.ui.user import NARROW, using


def downs_to(option):
    """From the form's first field, which is Models."""
    fields = (*Settings.options(nested=False), *TextOptions.options())
    return ["down"] * (1 + [each.name for each in fields if each.in_form].index(option))


async def test_the_matrix_and_the_options(band, tmp_path):
    printed = run_json("--library", band, "evaluate", "--model", "knn1,knn7,nb,auto")
    async with using(band, NARROW, model="knn7", preferences=tmp_path / "app.json") as user:
        user.press("4")
        for result in printed["results"]:
            await user.sees_match(rf"{result['model']} +{result['accuracy']:.1%}")
        await user.sees("Evaluation: knn7, leave-one-out", "7 of 8 artists")
        await user.sees_match(r"Jazz +3 +1 +1\.00 +0\.75 +0\.86")
        user.press("v", "l")
        await user.sees("Jazz predicted as Rock: 1 of 4.")
        await user.sees_match(r"Jazz +75% +25%")
        user.press("y")
        await user.reads("clipboard")
        assert "25%" in user.app.clipboard
        user.press("enter")
        await user.sees("Jazz as Rock", "1 of 1", "Neighbours of Gale")

        user.press("4", "o", *"knn7 nbb", "enter")
        await user.sees("Did you mean “nb”?")
        user.press("backspace", *downs_to("stop_words"), *"none", "enter")
        await user.sees("With stop words none")
        await user.sees_match(r"nb +85\.7% \S+ +\+\d+\.\d")
        await user.sees_no("auto")

        user.press("o", "ctrl+r", "down", "down", "right", "enter")
        await user.sees("micro-F1", "With multi-label yes", "auto")
    assert run_json("--library", band, "evaluate", "--model", "knn1,knn7,nb,auto") == printed


async def test_a_form_saves_only_what_works(band, tmp_path):
    preferences = tmp_path / "app.json"
    async with using(band, NARROW, preferences=preferences) as user:
        user.press("ctrl+p", *"stop words")
        await user.sees("Option: ")
        user.press("enter")
        await user.sees("nb drops the 200")
        user.press(*"klingon", "enter")
        await user.sees("“klingon”", "Stemmer")
        user.press("ctrl+u", "down", "down", "space", *"germ", "enter")
        await user.sees_match(r"Stemmer +german")
        user.press("enter")
        await user.sees_no("Stemmer")
        assert Preferences.load(preferences).options == {"stem": "german"}

        user.press("L")
        await user.sees("Trained softmax.", "newton", "at most 50")
        user.press("down", "down", "right", "right")
        await user.sees("at most 3,000")
        user.press("down", *"1e30", "enter")
        await user.sees("diverged")
    assert Preferences.load(preferences).options == {"stem": "german"}


async def test_multi_label_figures_are_named_and_agree(band):
    [printed] = run_json("--library", band, "evaluate", "--model", "knn7", "--multi-label")[
        "results"
    ]
    async with using(band, model="knn7") as user:
        user.press("o", "down", "down", "right", "enter")
        await user.sees(f"knn7 {printed['micro_f1']:.3f} micro-F1", "all genres right")
        await user.sees_match(rf"▸ knn7 +{printed['micro_f1']:.3f} ")


async def test_the_runs_that_were_tried_can_be_listed_copied_and_restored(band):
    async with using(band, model="knn7") as user:
        await user.sees_match(r"auto +\d+\.\d%")
        user.press("o", *"knn7", "down", "down", "down", *"2", "enter")
        await user.sees("With folds 2", "Evaluation: knn7, 2-fold")
        user.press("H")
        await user.sees_match(r"(?s)knn7 .* 2-fold +folds 2.*nb .* leave-one-out +the defaults")
        user.press("y", "G", "enter")
        await user.sees("Evaluation: knn1, leave-one-out")
        assert "knn7\t85.7% accuracy\t0.857\tleave-one-out\tthe defaults" in user.app.clipboard


async def test_a_slow_result_says_that_it_is_out_of_date_and_waits(band, monkeypatch):
    monkeypatch.setattr(evaluator, "SLOW_SECONDS", 0)
    async with using(band, model="knn7") as user:
        await user.sees("knn7 85.7%")
        with api.Library(band) as library:
            await user.until(lambda: user.app.evaluator.runs)
            library.artists.relabel("Gale", ["Rock"])
        await user.sees("out of date: r evaluates again", "knn7 85.7% accuracy out of date")
        user.press("r")
        await user.sees("knn7 100.0%")
        await user.sees_no("out of date")


async def test_forty_genres_scroll_under_fixed_labels_and_read_without_colour(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("NO_COLOR", "1")
    genres = [f"genre {first}{second}" for first in "abcde" for second in "stuvwxyz"]
    make_library(tmp_path / "many.db", topical_rows(120, genres)).close()
    async with using(tmp_path / "many.db", NARROW) as user:
        user.press("r", "4")
        await user.sees("1 genre as", "█3")
        user.press("G", *"l" * 39)
        await user.sees("genre ez predicted as genre ez", "true ╲ pred")
        await user.sees_match(r"┃ 40 genre ez .*[░▒▓█]\d")
        assert " 1 genre as" not in user.text


async def test_training_draws_the_loss_curve_and_saves_the_model(band, tmp_path):
    async with using(band, NARROW) as user:
        user.press("L")
        await user.sees("Trained softmax.", "0.693 ┤")
        user.press(
            "down",
            "down",
            "right",
            "right",
            "down",
            "down",
            *"25",
            *["up"] * 5,
            *"m.npz",
            "enter",
        )
        await user.sees("saved it to m.npz", "epoch 25, loss")
    assert api.load_model(tmp_path / "m.npz").classify({"x": "horn swing"})[0].predicted == (
        "Jazz",
    )
