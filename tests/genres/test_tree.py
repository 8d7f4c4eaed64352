import pickle
from collections import Counter

import pytest

from genretui.core.errors import InputError
from genretui.genres.tree import builtin_tree, spelling_key

TREE = builtin_tree()


def test_the_file_is_a_tree_of_the_promised_size():
    assert 15 <= len(TREE.families) <= 20
    assert len(TREE.names) > 650
    for name in TREE.names:
        assert TREE.family(name) in TREE.families
        assert all(name not in TREE.ancestors(parent) for parent in TREE.parents[name])


def test_no_name_has_two_meanings():
    meanings = {(spelling_key(name), (genre,)) for name, genre in TREE.spellings.items()}
    meanings |= {(spelling_key(name), genres) for name, genres in TREE.kindred.items()}
    assert [key for key, n in Counter(key for key, _ in meanings).items() if n > 1] == []
    assert {genre for _, genres in meanings for genre in genres} == set(TREE.names)


@pytest.mark.parametrize(
    ("name", "genre"),
    [
        ("Rap", "Hip Hop"),
        ("Hip-Hop/Rap", "Hip Hop"),
        ("hiphop", "Hip Hop"),
        ("RnB", "R&B"),
        ("R'n'B", "R&B"),
        ("ROCK.", "Rock"),
        ("Rock 'n' Roll", "Rock and Roll"),
        ("drum & bass", "Drum and Bass"),
        ("Country music", "Country"),
        ("Chamber music", "Chamber Music"),
        ("Klassik", "Classical"),
        ("musica eletronica", "Electronic"),
        ("Urban", None),
        ("Indie", None),
        ("Pop/Rock", None),
        ("Swedish doom metal", None),
    ],
)
def test_only_true_spellings_are_one_genre(name, genre):
    assert TREE.spelling(name) == genre


@pytest.mark.parametrize(
    ("name", "genres"),
    [
        ("Soul/Funk", ("Soul", "Funk")),
        ("Pop/R&B", ("Pop", "R&B")),
        ("Pop/Rock", ("Pop", "Rock")),
        ("Pop Rock", ("Pop Rock",)),
        ("Jazz & Blues", ("Jazz", "Blues")),
        ("Folk, World, & Country", ("Folk", "World", "Country")),
        ("Alternative & Punk", ("Alternative Rock", "Punk")),
        ("Electronica/Dance", ("Electronic",)),
        ("Swedish doom metal", ("Doom Metal",)),
        ("rock argentino", ("Rock",)),
        ("Drill (music genre)", ("Drill",)),
        ("Board game", ()),
        ("Moths", ()),
        ("", ()),
        ("/", ()),
    ],
)
def test_names_are_read(name, genres):
    assert TREE.read(name) == genres


def test_a_heading_is_known_whole_and_a_list_is_not():
    assert TREE.knows("Folk, World, & Country")
    assert not TREE.knows("Rock/Pop")


def test_styles_lie_within_their_ancestors():
    assert TREE.family("Doom Metal") == "Metal"
    assert TREE.within("Funeral doom", "Rock")
    assert TREE.within("Neo soul", "Soul/Funk")
    assert TREE.within("Moths", "moths")
    assert not TREE.within("Metal", "Doom Metal")
    assert not TREE.within("Doom Metal", "Swedish doom metal")


def test_users_add_aliases_and_parents():
    tree = TREE.extended({"Loud": "Metal", "Schranz": "Club Tools"}, {"Club Tools": "Techno"})
    assert tree.spelling("loud") == "Metal"
    assert tree.family("Schranz") == "Electronic"
    assert TREE.extended(parents={"Disco": "Pop"}).family("Post-disco") == "Pop"
    assert TREE.extended(parents={"Moths": "Insects"}).within("Moths", "Insects")
    assert TREE.spelling("loud") is None
    assert pickle.loads(pickle.dumps(tree)) == tree


def test_a_genre_cannot_lie_under_its_own_style():
    with pytest.raises(InputError, match="cannot lie under"):
        TREE.extended(parents={"Metal": "Doom Metal"})
