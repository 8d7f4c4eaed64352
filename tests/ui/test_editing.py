from genretui import api
from tests.helpers import add_page, run
from tests.ui.user import NARROW, using


def genres_of(path):
    with api.Library(path) as library:
        return {artist.name: (artist.genres, artist.accepted) for artist in library.artists.all()}


async def test_results_follow_each_edit_and_its_undo(band):
    before = genres_of(band)
    async with using(band, model="knn7") as user:
        await user.sees("knn7 85.7%")
        user.press("/", *"gale", "enter", "escape", "t", *"ro", "tab", "enter")
        await user.reads("“Gale” from Jazz to Rock. Press u to undo.")
        await user.sees("knn7 100.0%", "knn7 predicts Rock 100% ✓")

        user.press("n", *"Zephyr", "enter")
        await user.sees("Neighbours of Zephyr", "8 of 8")
        user.press("n", *"amp army", "enter")
        await user.sees("Merge Zephyr into it?")
        user.press("y")
        await user.sees("7 artists", "Neighbours of Amp Army", "2 pages")

        user.press("d")
        await user.sees("Remove Amp Army, with its 2 pages?")
        user.press("enter", "d", "y")
        await user.sees("6 artists", "Neighbours of Björk Bros")
        user.press("u")
        await user.sees("7 artists", "Neighbours of Amp Army")

        user.press("a", "enter")
        await user.sees("needs a name that is not blank")
        user.press(*"quiet dude", "tab", *"Folk; Pop", "enter")
        await user.sees("Neighbours of quiet dude", "Folk, Pop", "No pages yet")

        user.press(*"uuuu")
        await user.sees("knn7 85.7%")
    assert genres_of(band) == before


async def test_accepting_predictions_and_merging_genres(band):
    async with using(band) as user:
        user.press("G")
        await user.sees("? Jazz", "p Accept")
        user.press("p")
        await user.sees("~Jazz")
        assert genres_of(band)["Haze"] == ((), ("Jazz",))

        user.press("u")
        await user.sees("? Jazz")
        user.press("P", *"2")
        await user.sees("“2.0” is not a number from 0 to 1")
        user.press("backspace", *"0.4")
        await user.sees("1 of 1 get a genre", "0.4")
        await user.sees_match(r"│ Jazz +1 ━")
        user.press("enter")
        await user.reads("Accepted genres for 1 of 1 artist.")

        user.press("7", "g", "n", *"Swing", "enter")
        await user.sees("~Swing")
        user.press("G", "n", *"swing", "enter")
        await user.sees("Merge Rock into Swing?")
        user.press("y")
        await user.sees("8 artists, 1 genre,")
    assert genres_of(band)["Amp Army"] == (("Swing",), ())


async def test_a_guess_is_never_taken_for_a_label(band):
    async with using(band) as user:
        user.press("G")
        await user.sees("? Jazz")
        user.press("M", "M", "p")
        await user.reads("The confidence of knn7 is no measure")
        user.press("P")
        await user.reads("m chooses auto")
        user.press("m", "m")
        await user.sees("auto predicts Jazz")
        user.press("p")
        await user.sees("~Jazz, a guess")
        user.press("t")
        await user.sees("A model's guess is Jazz.")
        user.press("enter", "k", "k", "k")
        await user.sees_match(r"\d Haze +~Jazz")
        assert genres_of(band)["Haze"] == ((), ("Jazz",))
        user.press("X", "y")
        await user.reads("Cleared the guesses of 1 artist")
        user.press("u", "G", "t", *"Bop", "enter")
        await user.reads("to Bop")
    assert genres_of(band)["Haze"] == (("Bop",), ())


async def test_accepting_is_carried_out_though_the_evaluation_is_stopped(band):
    async with using(band) as user:
        await user.sees("? Jazz")
        user.press("r", "P", *"0.1", "enter", "r", "r")
        await user.reads("Accepted genres for 1 of 1 artist.")
    assert genres_of(band)["Haze"] == ((), ("Jazz",))


async def test_marked_artists_are_tagged_as_one_edit(band):
    before = genres_of(band)
    async with using(band, NARROW) as user:
        user.press("space", "j", "space")
        await user.sees("2 marked", "● Amp Army", "● Crash Club")
        user.press("t")
        await user.sees("Genres of 2 artists", "Amp Army, Crash Club.")
        user.press(*"Metal", "enter")
        await user.reads("to Metal")
        await user.sees_no("marked")
        metal = {name for name, (genres, _) in genres_of(band).items() if genres == ("Metal",)}
        assert metal == {"Amp Army", "Crash Club"}
        user.press("u")
        await user.until(lambda: genres_of(band) == before)
        user.press("/", *"jazz", "enter", "*")
        await user.sees("marked")
        user.press("escape")
        await user.sees_no("marked")


async def test_undo_takes_the_newest_edit_whoever_made_it_and_keeps_later_work(band):
    async with using(band) as user:
        user.press("t", *"Pop", "enter")
        await user.reads("to Pop")
        run("--library", band, "add", "Amp Army", "--genre", "Gospel", "--relabel")
        user.press("u")
        await user.reads("from Pop to Gospel")
        assert genres_of(band)["Amp Army"] == (("Pop",), ())
        user.press("U")
        await user.until(lambda: genres_of(band)["Amp Army"] == (("Gospel",), ()))

        user.press("a", *"Zed", "enter")
        await user.reads("Added “Zed”")
        run("--library", band, "merge", "Gale", "Zed")
        await user.sees("8 artists")
        user.press("u")
        await user.sees("9 artists", "Neighbours of Gale", "1 page")
    async with using(band) as user:
        user.press("u")
        await user.reads("Added “Zed”")
        await user.sees("8 artists")


async def test_keys_work_while_another_program_writes(band):
    with api.Library(band) as other:
        async with using(band, NARROW) as user:
            with other.transaction():
                add_page(other, "Aardvark", "riff amp loud")
                user.press("t", *"Metal", "enter", "j")
                await user.sees("saving…", "Neighbours of Björk Bros", "Gale")
            await user.sees("9 artists, 3 genres", "Aardvark", "Neighbours of Björk Bros", "3 of 9")

            with other.transaction():
                user.press("t", *"Punk", "enter", "q")
                await user.reads("Still saving")
            await user.until(lambda: user.app.return_code == 0)
    assert genres_of(band)["Björk Bros"] == (("Punk",), ())
