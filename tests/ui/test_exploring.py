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
        await user.sees("short of pages", "8 of 8")
        user.press("f", "s", "g")
        await user.sees("Artists by genre", "Neighbours of Dusk Quartet")


async def test_walking_between_neighbours_and_asking_why(band):
    async with using(band, model="knn7") as user:
        user.press("/", *"gale", "enter", "escape")
        await user.sees("Neighbours of Gale", "Rock ●●● 3", "knn7 predicts Rock 100% ✗")
        await user.sees_match(r"1 Amp Army +Rock +0\.\d{3} ━{6} guitar, loud, solo")
        await user.sees("w Why Rock: ")
        user.press("enter", "enter")
        await user.sees("Neighbours of Amp Army", "backspace: Gale", "1 of 8")
        user.press("backspace")
        await user.sees("Neighbours of Gale", "7 of 8")

        user.press(*"-----")
        await user.sees("k = 2", "Rock ●● 2", "Evaluation: knn2")
        user.press("w")
        await user.sees("knn2 predicts Rock for Gale", "Voters", "summed cosine")
        user.press("m")
        await user.sees("Why: Gale, by nb", "3/6")
        user.press("escape", "/", *"ember", "enter", "2", "v")
        await user.sees("among all")
        await user.sees_match(r"2 Haze ")
        user.press("y")
        await user.reads("clipboard")
        assert "Haze" in user.app.clipboard


async def test_map_genres_and_insights(band):
    async with using(band, NARROW, model="knn7") as user:
        user.press("6")
        await user.sees("Map around Amp Army", "@ Amp Army", "● Jazz", "▲ Rock", "1 Gale")
        await user.click("●")
        await user.sees_no("Map around Amp Army")

        user.press("7")
        await user.sees_match(r"Jazz +4 ━{8} .*(horn|swing)")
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
