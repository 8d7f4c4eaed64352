"""1,000 genres on 2,500 artists, under a cap on memory and on time."""

import json
import os

from genretui.genres.tree import builtin_tree
from tests.analysis.test_auto import BLAND
from tests.extract.test_limits import capped
from tests.helpers import make_library, topical_rows


def test_a_thousand_genres_fit_in_a_gigabyte():
    genres = [*builtin_tree().names, *(f"mood {number}" for number in range(1000))][:1000]
    rows = [
        (name, genre if number < 2000 else None, f"{BLAND} {genre}. {text}")
        for number, (name, genre, text) in enumerate(topical_rows(2500, genres, length=100))
    ]
    make_library(os.environ["GENRETUI_LIBRARY"], rows).close()
    evaluated, classified = capped("evaluate"), capped("classify", "--json")
    assert evaluated.returncode == 0, evaluated.stderr
    assert "auto" in evaluated.stdout
    assert classified.returncode == 0, classified.stderr
    answers = {answer["artist"]: answer["predicted"] for answer in json.loads(classified.stdout)}
    assert sum(answers[name] == genres[n] for n, (name, *_) in enumerate(rows[2000:])) > 250
