import subprocess
import sys
import unicodedata

import numpy as np
import pytest

from genretui import api
from genretui.analysis.builtin import WEIGHTS, builtin_model, guess_library, guess_texts
from genretui.core.errors import InputError
from genretui.engine.builtin.scanning import Scanner
from genretui.genres.tree import builtin_tree
from tests.helpers import add_page, make_library

TREE = builtin_tree()
DOOM = "Grave Lantern is a Swedish band that plays slow, crushing doom metal."


def family_of(text):
    guesses = guess_texts([text])
    return guesses.model.families[guesses.families.argmax()] if guesses.applies[0] else None


def test_the_weights_are_small_and_know_the_whole_tree():
    assert WEIGHTS.stat().st_size < 10_000_000
    model = builtin_model()
    assert (model.genres, tuple(model.families)) == (TREE.names, TREE.families)


@pytest.mark.parametrize(
    ("text", "family"),
    [
        (DOOM, "Metal"),
        ("Ilse Brandt is a cellist who has played concertos with many orchestras.", "Classical"),
        ("Olu Reed is a Trinidadian soca artist.", "World"),
        ("Ada Quill (에이다 퀼) is a South Korean singer in a girl group.", "Pop"),
        ("His verses are dense with punchlines, and the mixtape's best song is a diss.", "Hip Hop"),
        ("The album is all pedal steel, fiddle and twang, sung in a Texas drawl.", "Country"),
        ("Each track rides a kick drum and synth pads, built for the dancefloor.", "Electronic"),
        ("The quartet trades solos, the saxophone improvising over brushed drums.", "Jazz"),
        ("The moth lays a single egg on a rock, in open country near the house.", None),
        ("Bo Reed is a footballer who holds the club's record for goals in a season.", None),
        ("Die Band ist eine Gruppe aus Berlin, die mit der Gitarre Rock und Jazz spielt.", None),
        ("Es una banda de rock que fue formada en Lima por el cantante de un album.", None),
        ("Группа играет heavy metal и выпустила пять альбомов за десять лет работы.", None),
        ("", None),
    ],
)
def test_it_tells_the_family_or_stays_out(text, family):
    assert family_of(text) == family


def test_a_stated_style_comes_first_and_is_sure():
    guesses = guess_texts([DOOM])
    [[(style, chance), *_]] = guesses.styles()
    assert style == "Doom Metal"
    assert 0.7 < chance < guesses.families.max()


def test_the_terms_behind_an_answer_are_words_of_the_text():
    terms = [term for term, _ in builtin_model().terms(DOOM, "Metal", TREE)]
    assert set(terms[:2]) == {"doom metal", "crushing"}
    assert builtin_model().terms(DOOM, "Moths", TREE) == []
    tree = TREE.extended(parents={"Slow": "Metal"})
    assert [term for term, _ in builtin_model().terms(DOOM, "Slow", tree)] == terms


def test_a_text_is_read_alike_alone_among_others_and_with_accents_apart():
    text = "Zoé is a forró and música popular brasileira singer who likes doom"
    alone = guess_texts([text]).families[0]
    among = guess_texts([DOOM, "", unicodedata.normalize("NFD", text), "metal band"]).families[2]
    np.testing.assert_allclose(among, alone, rtol=1e-6)


def test_the_longest_name_is_found_and_none_crosses_a_comma():
    phrases = ["pop", "rock", "pop rock", "rock and roll", "r and b"]
    scanner = Scanner(["", "and", "b", "pop", "r", "rock", "roll"], phrases)
    scan = scanner.scan(["Pop-rock, pop, rock & roll and R&B; pop", "rock and"])
    found = [phrases[number] for number in scanner.find_phrases(scan)[2]]
    assert found == ["pop rock", "pop", "rock and roll", "r and b", "pop", "rock"]


def test_only_new_pages_are_read_again(tmp_path):
    steps = []
    library = make_library(tmp_path / "l.db", [("A", None, DOOM), ("B", None, None)])

    def guesses():
        steps.clear()
        return guess_library(api.Analysis(library, on_progress=steps.append, lazy=True).snapshot)

    first = guesses()
    assert first.applies.tolist() == [True, False]
    assert (guesses().families == first.families).all()
    assert not steps
    add_page(library, "B", "A bebop pianist.")
    assert guesses().styles()[1][0][0] == "Bebop"
    assert [step.total for step in steps] == [1]


def test_other_weights_that_cannot_be_read_are_an_error(tmp_path, monkeypatch):
    (tmp_path / "w.npz").write_text("weights")
    monkeypatch.setenv("GENRETUI_WEIGHTS", str(tmp_path / "w.npz"))
    with pytest.raises(InputError, match=r"w\.npz"):
        builtin_model()


@pytest.mark.parametrize("args", [["neighbours", "A"], ["classify", "A", "--model", "nb"]])
def test_commands_that_do_not_use_it_do_not_load_it(tmp_path, args):
    rows = [("A", "x", "aa bb"), ("B", "y", "aa cc"), ("C", "x", "bb dd")]
    make_library(tmp_path / "l.db", rows).close()
    command = [sys.executable, "-X", "importtime", "-m", "genretui", "--library", tmp_path / "l.db"]
    done = subprocess.run([*command, *args], capture_output=True, text=True, check=True)
    assert "genretui.engine.builtin" not in done.stderr
