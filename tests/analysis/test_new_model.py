"""The model that the manual adds works everywhere, with no other change."""

import os
import re
from pathlib import Path

from genretui import api
from genretui.core import settings
from tests.analysis import test_honesty
from tests.helpers import make_library, run, run_json, topical_rows

MANUAL = Path(__file__).parents[2] / "docs" / "architecture.md"


def test_a_learner_and_a_line_in_the_registry_make_a_model(tmp_path, monkeypatch):
    [code] = re.findall(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    (tmp_path / "centroid.py").write_text(code)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(settings.MODEL_KINDS, "centroid", settings.ModelKind("centroid:Centroid"))
    monkeypatch.setattr(settings, "MODELS", (*settings.MODELS, "centroid"))
    *rows, (_, genre, text) = topical_rows(46)
    make_library(os.environ["GENRETUI_LIBRARY"], [*rows, ("New", None, text)]).close()

    [result] = run_json("evaluate", "--model", "centroid")["results"]
    assert (result["protocol"], result["accuracy"] > 0.9) == ("10-fold", True)
    assert run_json("classify", "--model", "centroid")[0]["predicted"] == genre
    assert run_json("explain", "New", "--model", "centroid")["terms"]
    assert "### centroid" in run("export", "-", "--model", "centroid,nb").stdout
    _, genres, texts = zip(*rows, strict=True)
    assert api.Classifier("centroid").fit(texts, genres).predict([text]).tolist() == [genre]
    test_honesty.test_an_artists_own_label_never_changes_its_prediction(
        tmp_path, "centroid", 4, False
    )
