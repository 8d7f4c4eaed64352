import re

from tests.helpers import make_library, topical_rows
from tests.ui.user import NARROW, using


async def test_filtering_and_sorting_the_list(band):
    async with using(band, model="knn7") as user:
        await user.sees("8 artists, 2 genres, 8 pages", "Neighbours of Amp Army", "1 of 8")
        user.press("/", *"BJORK", "enter")
        await user.sees("/BJORK", "1 of 1", "Neighbours of Björk Bros")
        user.press("/", *"jazz", "enter", "j")
        await user.sees("2 of 4", "Neighbours of Ember Trio")
        user.press("escape", "G")
        await user.sees("8 of 8", "Neighbours of Haze")
        user.press("/", *"qqq")
        await user.sees("No artist matches")
        user.press("escape")
        await user.sees("8 of 8", "knn7 predicts")

        user.press("M", "x")
        await user.sees("misclassified", "Evaluation: knn1")
        await user.sees_match(r"Gale +Jazz +✗")
        user.press("f")
        await user.sees("unlabelled", "1 of 1", "? Jazz")
        user.press("f")
        await user.sees("guessed", "No artist matches")
        user.press("f")
        await user.sees("short of pages", "of 8")
        user.press("f", "s", "g")
        await user.sees("Artists by genre", "Neighbours of Dusk Quartet")


async def test_walking_between_neighbours_and_asking_why(band):
    async with using(band, model="knn7") as user:
        user.press("/", *"gale", "enter", "escape")
        await user.sees(
            "Neighbours of Gale: knn7's voters", "Rock ●●● 3", "knn7 predicts Rock 100% ✗"
        )
        await user.sees_match(r"1 Amp Army +Rock +0\.\d{3} ━{6} guitar, loud, solo")
        await user.sees("w Why Rock: ")
        user.press("enter", "enter")
        await user.sees("Neighbours of Amp Army", "backspace: Gale", "1 of 8")
        user.press("backspace")
        await user.sees("Neighbours of Gale", "7 of 8")

        user.press(*"-----")
        await user.sees("knn2's voters", "Rock ●● 2", "Evaluation: knn2")
        user.press("w")
        await user.sees("knn2 predicts Rock for Gale", "Voters", "summed cosine")
        user.press("m")
        await user.sees("Why: Gale, by nb", "3/6")
        user.press("escape", "/", *"ember", "enter", "2", "A")
        await user.sees("among all")
        await user.sees_match(r"2 Haze ")
        user.press("y")
        await user.reads("clipboard")
        assert "Haze" in user.app.clipboard


async def test_a_vote_is_shown_only_under_its_own_model(band):
    async with using(band) as user:
        await user.sees("Neighbours of Amp Army: similar", "auto predicts", "score why")
        assert "vote" not in user.text
        user.press("2", "v")
        await user.sees("Amp Army: knn7's voters", "knn7's vote  Rock ●● 2")
        assert "auto predicts" not in user.text
        user.press("M", "M")
        await user.sees("Amp Army: knn7's voters", "knn7's vote  Rock", "knn7 predicts")
        user.press("v")
        await user.sees("Amp Army: similar", "score why")
        assert "vote" not in user.text.partition("Evaluation:")[0]


async def test_the_map_names_zooms_and_reaches_artists_that_share_a_cell(tmp_path):
    twins = [(f"Twin {letter}", "Folk", "banjo ballad fiddle") for letter in "AB"]
    make_library(tmp_path / "map.db", [*topical_rows(60, ["Jazz", "Rock"]), *twins]).close()
    async with using(tmp_path / "map.db", NARROW) as user:
        user.press("/", *"twin a", "enter", "escape", "6")
        await user.sees("@ Twin A", "1 Twin B")
        assert not any(re.search(r"@\d|\d@", each) for each in user.lines)
        await user.sees_match(r"(?m)^┃.*Jazz.* │")
        user.press(*"++")
        await user.sees("Map around Twin A, ×4")
        user.press(*"--")
        await user.sees("Map around Twin A ━", "  with ")
        user.press("space")
        await user.sees_no("Map around Twin A")


async def test_a_large_matrix_shows_where_more_columns_are(tmp_path):
    genres = [f"Long Genre {letter}" for letter in "ABCDEFGHIJKLMNOPQRSTUVWX"]
    make_library(tmp_path / "many.db", topical_rows(72, genres)).close()
    async with using(tmp_path / "many.db", NARROW, model="knn1") as user:
        user.press("4")
        await user.sees_match(r"true ╲ pred +1  2 .*\d→")
        await user.sees_match(r"Long Genre A predicted as Long Genre A: \d of 3.*\n.*F1 \d\.\d\d")
        user.press(*["right"] * 23)
        await user.sees_match(r"true ╲ pred +← .* 24(?!→)")


async def test_map_genres_and_insights(band):
    async with using(band, NARROW, model="knn7") as user:
        user.press("6")
        await user.sees("Map around Amp Army", "@ Amp Army", "● Jazz", "▲ Rock", "Gale")
        await user.click("Dusk Quartet")
        await user.sees_no("Map around Amp Army")

        user.press("7")
        await user.sees_match(r"Jazz +━{8} +4 +1 .*(horn|swing)")
        user.press("j", "enter")
        await user.sees("1 of 3")

        user.press("escape", "8")
        await user.sees("accuracy against k", "85.7%")
        await user.sees("Doubtful labels, by auto")
        await user.click((await user.sees_match(r"Gale +Jazz +\d+% +Rock +\d+%"))[0])
        user.press("p")
        await user.reads("“Gale” from Jazz to Rock")
        await user.sees("No label looks wrong", "knn7 100.0%")


async def test_mouse_zoom_and_resizing(band):
    async with using(band, model="knn7") as user:
        await user.click("Ember Trio")
        await user.sees("Neighbours of Ember Trio", "Evaluation: knn7", "nb  ")
        await user.click("5 Pages")
        await user.sees("Pages of Ember Trio")
        await user.click("nb  ")
        await user.sees("Evaluation: nb")
        user.press("z")
        await user.sees_no("Ember Trio")
        user.press("escape", "2")
        await user.sees("Neighbours of Ember Trio", "─ Crawl ─")

        await user.pilot.resize_terminal(*NARROW)
        await user.sees_no("─ Crawl ─")
        await user.sees("Neighbours of Ember Trio", "c Crawl", "? Help", "q Quit")
        for size in (20, 6), (3, 3), (200, 60):
            await user.pilot.resize_terminal(*size)
            for number in "12345678":
                await user.pilot.press(number)
        await user.sees("Doubtful labels", "─ Crawl ─")
