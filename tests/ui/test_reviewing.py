import re

from genretui import api
from tests.helpers import add_page, make_library
from tests.ui.user import NARROW, using

RAPPER = (
    "{} is an American rapper and hip hop producer from Atlanta. His debut mixtape of trap music "
    "and gangsta rap was released on a hip hop label, and the album reached the rap charts."
)
TRUMPETER = (
    "{} was an American jazz trumpeter, composer and bandleader. He played bebop and hard bop "
    "with a quintet, and recorded jazz albums for Blue Note with a saxophonist and a pianist."
)
NAMES = {"Lil Abe": RAPPER, "MC Bo": RAPPER, "Cy Dorn": TRUMPETER, "Ed Finn": TRUMPETER}


def unlabelled(path):
    make_library(path, [(name, None, text.format(name)) for name, text in NAMES.items()]).close()
    return path


def labels(path):
    with api.Library(path) as library:
        return {artist.name: artist.genres for artist in library.artists.all() if artist.genres}


async def on_the_card(user, besides=()):
    """The artist, and the answers by their digit."""
    names = "|".join(name for name in NAMES if name not in besides)
    name = (await user.sees_match(rf"│ ({names}) +│\n"))[1]
    return name, dict(re.findall(r"│ (\d)  (\S.*?) +\d+% ", user.text))


async def test_answers_need_no_label(tmp_path):
    async with using(unlabelled(tmp_path / "new.db")) as user:
        await user.sees("4 answers", "auto predicts Jazz", "From the built-in model", "Styles ")
        await user.sees_match(r"Lil Abe +\? Hip Hop +\d+%")
        user.press("H")
        await user.reads("No model has been evaluated yet")
        user.press("P", *"0.5")
        await user.sees("4 of 4 get a genre")
        await user.sees_match(r"│ Hip Hop +2 ━")
        user.press("enter")
        await user.sees_match(r"Lil Abe +~Hip Hop")
    assert labels(tmp_path / "new.db") == {}


async def test_stated_genres_are_shown(tmp_path):
    row = "<tr><th>Genres</th><td><a>Bebop</a>, <a>cool jazz</a></td></tr>"
    page = f'<table class="infobox">{row}</table><p>{TRUMPETER.format("Cy Dorn")}</p>'
    with make_library(tmp_path / "one.db", []) as library:
        add_page(library, "Cy Dorn", page, "text/html")
    async with using(tmp_path / "one.db") as user:
        await user.sees("Stated Bebop, cool jazz", "From stated genres")
        user.press("V")
        await user.sees_match(r"│ Stated Bebop, cool jazz.*\n(.*\n)*.*│ 1  ")


async def test_an_opening_leaves_out_the_headings(tmp_path):
    text = f"Life\n{TRUMPETER.format('Cy Dorn')}\nDiscography\nHe made ten albums."
    make_library(tmp_path / "one.db", [("Cy Dorn", None, text)]).close()
    async with using(tmp_path / "one.db") as user:
        user.press("V")
        await user.sees("Review", "albums.")
        assert "Discography" not in user.text


async def test_a_small_screen_cuts_no_name_for_one_long_genre(tmp_path):
    rows = [(f"The Long Named {n:02}", "Jazz" if n % 2 else "Rock", "horn") for n in range(40)]
    make_library(tmp_path / "l.db", [*rows, ("Zed", "Comedy & Spoken Word", "joke")]).close()
    async with using(tmp_path / "l.db", NARROW) as user:
        await user.sees_match(r"┃ The Long Named 01 +Jazz")
        await user.sees("1 Artists", "9 Tags", "V Review", "t Tag")
        user.press("P")
        await user.reads("there is nothing to accept")


async def test_one_key_labels_an_artist(tmp_path):
    path = unlabelled(tmp_path / "new.db")
    async with using(path, NARROW) as user:
        user.press("V")
        first, choices = await on_the_card(user)
        assert f"{first} {NAMES[first][3:25]}" in user.text
        assert choices["1"] == ("Hip Hop" if NAMES[first] is RAPPER else "Jazz")
        user.press("2")
        await on_the_card(user, [first])
        await user.until(lambda: labels(path) == {first: (choices["2"],)})

        user.press("u")
        await user.sees(f"│ {first}  ")
        await user.until(lambda: labels(path) == {})
        user.press("1")
        skipped, _ = await on_the_card(user, [first])
        user.press("space")
        typed, _ = await on_the_card(user, [first, skipped])
        user.press("t", *"Polka", "enter")
        await user.sees("Review: 2 labelled", f"✓ {typed} is Polka.")
        last, last_choices = await on_the_card(user, [first, skipped, typed])
        user.press("1")
        await user.sees("No artist with a page is left")
        user.press("escape")
        await user.sees("1 answer")
    assert labels(path) == {first: (choices["1"],), typed: ("Polka",), last: (last_choices["1"],)}
