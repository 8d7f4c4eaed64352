"""`auto` in a library of music texts: with no labels, with some, and where no genre fits."""

import os
import random
import re
from dataclasses import replace
from pathlib import Path

import pytest

from genretui import api
from genretui.analysis.auto import runner
from genretui.analysis.auto.answers import NONE_FITS
from genretui.engine.auto.features import Features
from tests.helpers import ASSETS, add_page, make_library, run, run_json, topical_rows

# Model-written: what an artist is, and some things that its music has.
KINDS = {
    "Rock": (
        "a hard rock band",
        "guitar riffs,stadium tours,a rock drummer,power chords,rock radio hits",
    ),
    "Country": (
        "a country singer",
        "steel guitar,Nashville sessions,fiddle tunes,the Grand Ole Opry,honky-tonk songs",
    ),
    "Hip Hop": ("a rapper", "mixtapes,rap verses,sampled beats,hip hop producers,freestyle rhymes"),
    "Jazz": (
        "a jazz saxophonist",
        "bebop solos,a jazz quintet,improvisation,big band charts,Blue Note sessions",
    ),
}
BLAND = "They released an album of songs in 1999, and the band went on tour with the singer."
GERMAN = "Die Band wurde 1990 in Hamburg gegründet und ist mit dem Album eine der bekanntesten."
NEWS = "The council met on Monday to discuss the budget, and voted to repair the harbour wall."


def biography(genre, seed=0):
    draw, (kind, traits) = random.Random(f"{genre} {seed}"), KINDS[genre]
    sentences = (
        f"The album of {draw.randrange(1960, 2020)} is known for {one} and {other}."
        for one, other in (draw.sample(traits.split(","), 2) for _ in range(5))
    )
    return " ".join([f"This artist is {kind} from town number {seed}.", *sentences])


def music_rows(labelled=(), each=8, labels=4):
    """`labelled` gives the user's name for some genres, whose first artists then have it."""
    names = dict(labelled)
    return [
        (f"{genre} {n}", names.get(genre) if n < labels else None, biography(genre, n))
        for genre in KINDS
        for n in range(each)
    ]


ROCK_AND_COUNTRY = {"Rock": "Rock", "Country": "Country"}


def with_infobox(*genres, text=BLAND):
    items = "".join(f"<li>{genre}</li>" for genre in genres)
    box = f'<table class="infobox"><tr><th>Genres</th><td><ul>{items}</ul></td></tr></table>'
    return f'<html><body class="mediawiki"><div class="mw-parser-output">{box}<p>{text}</p></div>'


@pytest.fixture
def library_of():
    opened = []

    def make(rows, path=None):
        opened.append(make_library(path or os.environ["GENRETUI_LIBRARY"], rows))
        return opened[-1]

    yield make
    for library in opened:
        library.close()


def classified(*options):
    return {row["artist"]: row for row in run_json("classify", *options)}


def kind_of(name):
    return name.rsplit(" ", 1)[0]


def test_with_no_labels_it_answers_from_the_tree(library_of):
    library_of([*music_rows(each=2), ("Silent", None, None)])
    answers = classified()
    assert answers.pop("Silent")["reason"] == "no text pages"
    for name, answer in answers.items():
        assert (answer["predicted"], answer["basis"]) == (kind_of(name), "built-in")
        assert answer["confidence"] > 0.8
        assert 1 <= len(answer["styles"]) <= 3
    assert answers["Rock 0"]["styles"][0] == "Hard Rock"


@pytest.mark.parametrize("each", [1, 8])
def test_a_list_needs_no_labels_and_limits_the_answer(library_of, each):
    library_of(music_rows(each=each))
    wanted = {"Rock": "Pop/Rock", "Country": "C&W", "Hip Hop": "rap", "Jazz": None}
    answers = classified("--genres", "rap; Pop/Rock;C&W;")
    assert {name: a["predicted"] for name, a in answers.items()} == {
        name: wanted[kind_of(name)] for name in answers
    }
    assert answers["Jazz 0"]["reason"] == "none of the listed genres fits; it seems to be Jazz"
    assert answers == classified("--genres", "C&W;rap;Pop/Rock")


@pytest.mark.parametrize("rows", [0, 1])
def test_a_file_is_as_long_as_all_its_words_whatever_the_library_knows(library_of, rows):
    library_of(music_rows(each=rows))
    page = ASSETS / "exercise" / "Hip Hop" / "Nas" / "sound.html"
    [answer] = run_json("classify", "--file", page, "--genres", "Rap;Jazz")
    assert (answer["predicted"], answer["reason"]) == ("Rap", None)


def test_the_narrowest_listed_genre_wins(library_of):
    library_of(music_rows())
    answers = classified("--genres", "Rock;Hard Rock;Jazz;Country;Hip Hop")
    assert answers["Rock 0"]["predicted"] == "Hard Rock"


def test_a_list_joins_labelled_genres_and_others(library_of):
    library_of(music_rows({"Rock": "Hard Rock", "Country": "Porch", "Jazz": "Late Night"}))
    answers = classified("--genres", "Rock;Porch;Hip Hop")
    assert [(answers[f"{g} 7"]["predicted"], answers[f"{g} 7"]["basis"]) for g in KINDS] == [
        ("Rock", "labels"),
        ("Porch", "labels"),
        ("Hip Hop", "built-in"),
        (None, None),
    ]


def test_a_listed_genre_that_cannot_be_chosen_is_named(library_of):
    library_of(music_rows(each=1))
    assert "Did you mean “Country”" in run("classify", "--genres", "Rock;Countri").stderr
    assert "not a built-in genre" in run("classify", "--genres", "Zzz", status=2).stderr
    assert "at least one" in run("classify", "--genres", " ; ", status=2).stderr


@pytest.mark.parametrize(
    "names", [ROCK_AND_COUNTRY, {"Rock": "Gym", "Country": "Porch"}, {"Rock": "Rock"}]
)
@pytest.mark.parametrize("labels", [1, 4])
def test_other_families_are_never_forced_into_the_users_genres(library_of, names, labels):
    library_of(music_rows(names, labels=labels))
    for name, answer in classified().items():
        if kind_of(name) in names:
            assert (answer["predicted"], answer["basis"]) == (names[kind_of(name)], "labels")
        else:
            assert (answer["predicted"], answer["basis"]) == (kind_of(name), "built-in")
            assert answer["reason"] == NONE_FITS


def test_accept_stores_the_family_and_says_how_little_it_has_tested(library_of):
    library = library_of(music_rows(ROCK_AND_COUNTRY))
    said = run("classify", "--accept").stderr
    assert re.search(r"precision about 9\d%, allowing for genres that nobody has labelled", said)
    assert "too few artists" in said
    guessed = {
        artist.name: artist.accepted for artist in library.artists.all() if not artist.genres
    }
    assert guessed == {name: (kind_of(name),) for name in guessed}


def test_accept_with_no_labels_and_with_many(library_of, tmp_path):
    library_of(music_rows(each=2))
    assert "the model's own estimate" in run("classify", "--accept").stderr
    library_of(music_rows(ROCK_AND_COUNTRY, each=22, labels=20), path := tmp_path / "many.db")
    assert "too few" not in run("--library", path, "classify", "--accept").stderr


@pytest.mark.parametrize("label", [None, "Rock"])
def test_one_artist_is_enough(library_of, label):
    library_of([("Alone", label, biography("Jazz"))])
    assert classified("Alone")["Alone"]["predicted"] == "Jazz"
    assert classified("Alone", "--genres", "Bebop;Rock")["Alone"]["predicted"] == "Bebop"
    assert run_json("explain", "Alone")["answer"]["predicted"] == ["Jazz"]


def test_a_file_needs_no_library(tmp_path):
    (page := tmp_path / "page.txt").write_text(biography("Hip Hop"))
    (boxed := tmp_path / "boxed.html").write_text(with_infobox("Dub", "Ska"))
    answers = run_json("classify", "--file", page, "--file", boxed)
    assert [(a["predicted"], a["basis"]) for a in answers] == [
        ("Hip Hop", "built-in"),
        ("Reggae", "stated"),
    ]
    assert run_json("classify", "--file", page, "--genres", "Rap;Folk")[0]["predicted"] == "Rap"
    assert run_json("classify", "--file", page, "--genres", "Jazz;Folk")[0]["predicted"] is None
    assert "rapper" in {term["name"] for term in run_json("explain", "--file", page)["terms"]}
    assert not Path(os.environ["GENRETUI_LIBRARY"]).exists()


@pytest.mark.parametrize("text", [GERMAN, NEWS])
def test_the_built_in_model_keeps_out_of_other_texts(library_of, text):
    library_of([("Other", None, text)])
    for options in ([], ["--genres", "Rock;Jazz"]):
        answer = classified(*options)["Other"]
        assert (answer["predicted"], answer["styles"], answer["basis"]) == (None, [], None)
        assert "not English text about music" in answer["reason"]


def test_a_library_of_another_subject_rests_on_its_labels(library_of):
    rows = topical_rows(30, genres=("sport", "money", "weather"))
    odd = ("Odd", None, f"{biography('Jazz')} {rows[0][2]}")
    library_of([*rows[:24], *((name, None, text) for name, _, text in rows[24:]), odd])
    answers = classified()
    assert answers.pop("Odd")["predicted"] == "sport"
    assert [a["predicted"] for a in answers.values()] == [genre for _, genre, _ in rows[24:]]


@pytest.mark.parametrize("text", [BLAND, GERMAN])
@pytest.mark.parametrize("names", [{}, {genre: genre for genre in KINDS}])
def test_stated_genres_decide_where_the_text_is_silent(library_of, names, text):
    library = library_of(music_rows(names))
    add_page(library, "Boxed", with_infobox("Bebop", "Hard bop", text=text), "text/html")
    answer = classified("Boxed")["Boxed"]
    assert (answer["predicted"], answer["basis"]) == ("Jazz", "stated")
    assert answer["confidence"] > 0.8
    assert set(answer["styles"][:2]) == {"Bebop", "Hard Bop"}
    assert [each["genre"] for each in answer["stated"]] == ["Bebop", "Hard bop"]


def test_an_evaluation_leaves_stated_genres_out_unless_asked(library_of, tmp_path):
    def evaluated(path, stated, settings=None):
        library = library_of([(f"Act {n}", [*KINDS][n % 4], None) for n in range(12)], path)
        for n in range(12):
            add_page(
                library, f"Act {n}", with_infobox(*stated(n), text=f"{BLAND} {n}"), "text/html"
            )
        return api.Analysis(library, settings).evaluate("auto").results[0]

    true = lambda n: [[*KINDS][n % 4]]  # noqa: E731
    unasked = evaluated(tmp_path / "a.db", true)
    assert unasked.predictions == evaluated(tmp_path / "b.db", lambda _: ["Polka"]).predictions
    assert "Stated genres were left out" in " ".join(unasked.notes)
    asked = evaluated(tmp_path / "c.db", true, api.Settings(stated=True))
    assert (asked.accuracy, unasked.accuracy < 0.5) == (1, True)
    assert "Stated genres were used" in " ".join(asked.notes)


def test_the_users_aliases_and_parents_are_read(library_of):
    library_of(music_rows(each=2))
    run("genres", "alias", "Bars", "Hip Hop")
    run("genres", "parent", "Jazz", "Evening")
    answers = classified("--genres", "Bars;Evening;Rock")
    assert [answers[f"{g} 0"]["predicted"] for g in KINDS] == ["Rock", None, "Bars", "Evening"]


@pytest.mark.parametrize("multi_label", [False, True])
def test_an_artists_own_label_never_moves_its_answer(library_of, multi_label):
    rows = [
        *music_rows({genre: genre for genre in KINDS}),
        ("Mixed", "Rock", f"{BLAND} Fiddle, rap."),
    ]
    analysis = api.Analysis(library_of(rows), api.Settings(multi_label=multi_label))
    answers = []
    for label in ("Rock", "Jazz", "Bluegrass", "Gym"):
        documents = [
            replace(each, genres=(label,)) if each.artist == "Mixed" else each
            for each in analysis.snapshot.documents
        ]
        variant = analysis.variant(documents=documents)
        [evaluated] = (
            p for p in variant.evaluate("auto").results[0].predictions if p.artist == "Mixed"
        )
        answers.append((evaluated, *variant.classify("Mixed")))
    for pair in answers:
        for answer, first in zip(pair, answers[0], strict=True):
            assert answer.predicted == first.predicted
            assert answer.confidence == pytest.approx(first.confidence, abs=1e-5)


def test_no_answer_depends_on_the_order_of_insertion(library_of, tmp_path):
    rows = music_rows(ROCK_AND_COUNTRY)
    one, other = (api.Analysis(library_of(rows[::way], tmp_path / f"{way}.db")) for way in (1, -1))
    assert one.classify() == other.classify()
    assert one.review_queue() == other.review_queue()


@pytest.mark.parametrize(
    ("artist", "source", "term"),
    [
        ("Country 0", "labels", "nashville"),
        ("Country 7", "labels", "nashville"),
        ("Jazz 7", None, "jazz"),
    ],
)
def test_explain_gives_the_same_answer_and_what_it_rests_on(library_of, artist, source, term):
    library_of(music_rows(ROCK_AND_COUNTRY))
    explained, answer = run_json("explain", artist), classified(artist)[artist]
    assert explained["answer"]["scores"] == answer["scores"]
    assert explained["arithmetic"]["basis"] == answer["basis"]
    pushes = {each["source"]: each["push"] for each in explained["arithmetic"]["sources"]}
    assert pushes[source] > 0 < pushes["built-in"] if source else not pushes
    assert term in {each["name"] for each in explained["terms"]}
    assert "Family and styles" in run("explain", artist).stdout


def test_a_second_question_and_a_new_label_redo_no_label_free_work(library_of, monkeypatch):
    monkeypatch.setattr(runner, "WORTH_CACHING", 0)
    library = library_of(music_rows(ROCK_AND_COUNTRY))
    analysis = api.Analysis(library)
    first = analysis.classify(["Rock 0", "Jazz 7"])
    monkeypatch.setattr(Features, "__init__", None)

    second = api.Analysis(library, lazy=True)
    assert second.classify(["Rock 0", "Jazz 7"]) == first
    assert not second.snapshot.is_counted
    assert [second.explain(answer.artist).answer for answer in first] == first

    run("add", "Jazz 0", "--genre", "Late Night")
    assert analysis.refreshed().classify("Jazz 7")[0].predicted == ("Late Night",)


def test_the_review_queue_starts_with_the_groups_that_no_genre_fits(library_of):
    analysis = api.Analysis(library_of(music_rows(ROCK_AND_COUNTRY)))
    queue = analysis.review_queue(100)
    assert len({item.artist for item in queue}) == len(queue) == 24
    assert {(item.group, item.group_size) for item in queue[:2]} == {("Hip Hop", 8), ("Jazz", 8)}
    for item in queue:
        assert item.choices[0][0] == kind_of(item.artist)
        assert item.opening.startswith("This artist is")
    assert len(queue[0].choices) == 3
    assert queue[0] not in analysis.review_queue(100, skip={queue[0].artist})


def test_the_review_queue_covers_an_unlabelled_library_and_ends(library_of, tmp_path):
    queue = api.Analysis(library_of(music_rows())).review_queue(4)
    assert {kind_of(item.artist) for item in queue} == KINDS.keys()
    for name, rows in {"empty": [], "done": [("A", "Rock", BLAND), ("B", None, None)]}.items():
        assert api.Analysis(library_of(rows, tmp_path / name)).review_queue() == []


def test_an_answer_is_explained_when_its_genre_has_only_a_wordless_artist(tmp_path):
    rows = [("Mute", "Jazz", "..."), ("New", None, biography("Jazz"))]
    explained = api.Analysis(make_library(tmp_path / "l.db", rows)).explain("New")
    assert (explained.answer.predicted, explained.answer.basis) == (("Jazz",), "built-in")
    assert explained.terms


def test_a_refit_for_each_artist_is_not_the_shortcut(tmp_path):
    auto = api.Analysis(make_library(tmp_path / "l.db", topical_rows(9))).runner("auto")
    assert (auto.refit(9).scores != auto.validate().answers.scores).any()


def test_the_answer_depends_on_the_pages_texts_and_not_on_their_bytes(tmp_path):
    scores = []
    for number in range(6):
        with make_library(tmp_path / f"{number}.db", []) as library:
            for genre in ("Rock", "Jazz"):
                page = f"<!-- {number} --><p>{biography(genre)}</p>"
                add_page(library, "Odd Hours", page, "text/html")
            scores.append(api.Analysis(library).classify()[0].scores)
    assert scores[0] and scores == scores[:1] * 6
