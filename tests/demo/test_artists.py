import csv
from collections import Counter
from pathlib import Path

from genretui.demo.artists import demo_artists, other_meanings, starter_artists

ASSETS = Path(__file__).parents[2] / "assets"


def texts_of(artist):
    texts = (artist.career, artist.about_album, artist.records, artist.sound)
    return [" ".join(text.split()) for text in texts]


def test_there_are_eighty_artists_in_four_genres():
    sizes = Counter(dict(starter_artists()).values())
    assert sizes == {"Alternative": 30, "Classic Rock": 20, "Country Pop": 15, "Hip Hop": 15}


def test_the_list_in_assets_holds_the_same_artists():
    with (ASSETS / "artists.csv").open(encoding="utf-8", newline="") as file:
        assert [(row["artist"], row["genre"]) for row in csv.DictReader(file)] == starter_artists()


def test_every_text_names_its_artist_and_is_a_paragraph_at_least():
    for artist in demo_artists():
        for text in texts_of(artist):
            assert artist.name.removeprefix("The ") in text
            assert len(text.split()) >= 45, text


def test_no_two_articles_have_one_title():
    titles = [title for artist in demo_artists() for title in (artist.title, artist.album)]
    assert len(set(titles)) == len(titles)


def test_a_name_with_another_meaning_belongs_to_an_artist_with_a_qualified_title():
    qualified = {artist.name for artist in demo_artists() if artist.title != artist.name}
    assert other_meanings().keys() <= qualified
