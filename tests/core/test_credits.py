import pytest

from genretui.core.credits import alternatives, artists_of, is_placeholder


@pytest.mark.parametrize(
    ("credit", "artist"),
    [
        ("Mara Voss feat. Tin Choir", "Mara Voss"),
        ("Odd Hours ft. Mara Voss", "Odd Hours"),
        ("Odd Hours Ft.Mara Voss", "Odd Hours"),
        ("Odd Hours feat Mara Voss", "Odd Hours"),
        ("Odd Hours FEATURING Mara Voss & Bo Reed", "Odd Hours"),
        ("Odd Hours (Feat Mara Voss)", "Odd Hours"),
        ("Odd Hours [with Mara Voss]", "Odd Hours"),
        ("Little Feat feat. Mara Voss", "Little Feat"),
        ("Ilse Brandt; Northgate Chamber Orchestra, Tomas Reyl", "Ilse Brandt"),
        ("Ilse Brandt\0Tomas Reyl", "Ilse Brandt"),
        ("Glass Herons, The", "The Glass Herons"),
        ("Glass Herons (The) feat. Bo Reed", "The Glass Herons"),
        ("Lantern (2)", "Lantern"),
        ("Ada Quill, Bo Reed", "Ada Quill"),
        ("Lantern*", "Lantern"),
        ("Lantern - Topic", "Lantern"),
        ("Lantern  &amp; Mo\u200bth", "Lantern & Moth"),
    ],
)
def test_a_credit_counts_for_its_lead(credit, artist):
    assert artists_of([credit]) == {credit: artist}


def test_names_that_only_look_like_credits_stay_whole():
    names = ["Little Feat & Friends", "Earth", "Earth, Wind & Fire", "Tyler, The Creator", "AC/DC"]
    names += ["Black Country, New Road", "10,000 Maniacs", "The The", "Sunn O)))", "A*", "(1)"]
    names += ["Grover Washington, Jr.", "Right Away, Great Captain!", "Del Rey, Lana"]
    names += ["Ada Quill", "Ada Quill & Bo Reed"]  # A crawl finds out whether the duo exists.
    assert artists_of(names) == {name: name for name in names}


def test_the_collection_settles_sort_names_and_lists():
    found = artists_of(["Voss, Mara", "Ada Quill, Bo Reed & Lantern", "Ada Quill"], ["Mara Voss"])
    assert list(found.values()) == ["Mara Voss", "Ada Quill", "Ada Quill"]


def test_an_artist_of_the_library_is_never_split():
    assert artists_of(["Tin Choir, New Road"], ["Tin Choir, New Road"]) == {
        "Tin Choir, New Road": "Tin Choir, New Road"
    }


def test_numbered_namesakes_stay_apart():
    assert list(artists_of(["Lantern", "Lantern (2)"]).values()) == ["Lantern", "Lantern (2)"]


@pytest.mark.parametrize("name", ["Various Artists", "V/A", "[unknown]", "Multi-interprètes"])
def test_placeholders_are_left_out(name):
    assert is_placeholder(name)
    assert artists_of([name, " "]) == {}


@pytest.mark.parametrize(
    ("name", "others"),
    [
        ("Ada Quill & Bo Reed", ["Ada Quill"]),
        ("Ada Quill, Bo Reed", ["Ada Quill", "Bo Reed Ada Quill"]),
        ("Ada Quill vs. Bo Reed", ["Ada Quill"]),
        ("Ada Quill/Bo Reed", ["Ada Quill"]),
        ("Lantern (2) & Moth", ["Lantern"]),
        ("Voss, Mara", ["Mara Voss"]),
        ("Glass Herons, The", ["The Glass Herons"]),
        ("Lantern (2)", ["Lantern"]),
        ("Ilse Brandt; Northgate Chamber Orchestra", ["Ilse Brandt"]),
        ("AC/DC", []),
        ("Lantern", []),
    ],
)
def test_what_to_look_up_next(name, others):
    assert alternatives(name) == others
