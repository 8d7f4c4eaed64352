import pytest

from genretui.genres.cells import Spellings, genres_in


@pytest.mark.parametrize(
    ("cell", "genres"),
    [
        *((cell, ["Rock"]) for cell in ["(17)", "17", "(17)Rock", "Rock.", " Rock; rock "]),
        ("(17)(8)", ["Rock", "Jazz"]),
        ("Rock/Pop", ["Rock", "Pop"]),
        ("Shoegaze, Dream Pop", ["Shoegaze", "Dream Pop"]),
        ("Rock; Glam Rock", ["Rock", "Glam Rock"]),
        ("Rock\0Glam Rock", ["Rock", "Glam Rock"]),
        ("Folk, World, & Country", ["Folk, World, & Country"]),
        ("Rock, Folk, World, & Country, Jazz", ["Rock", "Folk, World, & Country", "Jazz"]),
        ("Hip-Hop/Rap", ["Hip-Hop/Rap"]),
        ("Singer/Songwriter", ["Singer/Songwriter"]),
        ("Drum &amp; Bass", ["Drum & Bass"]),
        ("Rock 'n' Roll", ["Rock 'n' Roll"]),
        ("2-Step; 演歌", ["2-Step", "演歌"]),
        ("Jazz; www.mp3-rip.example", ["Jazz"]),
    ],
)
def test_a_tag_is_split_and_tidied(cell, genres):
    assert genres_in(cell) == genres


@pytest.mark.parametrize(
    "cell",
    ["(12)", "255", "(255)", "www.mp3-rip.example", "http://a.b/c", "Unknown", "Other", "<Unknown>",
     "N/A", "genre", "---", "", "1997"],
)  # fmt: skip
def test_junk_is_no_genre(cell):
    assert genres_in(cell) == []


@pytest.mark.parametrize(
    ("names", "spelling"),
    [
        (["Hip-Hop/Rap", "Rap", "hip hop", "Rap"], "Rap"),
        (["RnB", "R&B"], "R&B"),
        (["ROCK", "Rock"], "Rock"),
        (["zolo-core", "Zolo Core"], "Zolo Core"),
    ],
)
def test_the_commonest_spelling_wins(names, spelling):
    spellings = Spellings()
    [key] = set(map(spellings.count, names))
    assert spellings.commonest(key) == spelling


def test_the_librarys_spelling_outranks_the_tags():
    spellings = Spellings(["Hip-Hop"])
    assert spellings.commonest(spellings.count("Rap", 9)) == "Hip-Hop"
