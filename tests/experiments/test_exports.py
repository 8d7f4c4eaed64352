import re
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import networkx as nx
import pandas as pd
import pytest
from scipy.sparse import load_npz

from genretui import api
from tests.helpers import add_page, run, run_json

ODD = "<Moth & $x_$> 夜"


def test_other_tools_read_each_file_with_one_call(library):
    add_page(library, ODD, "null null wb wc wd")
    run("export-data", "data", "-k", 3, "--model", "knn1,nb")
    artists = pd.read_csv("data/artists.csv")
    terms = pd.read_csv("data/terms.csv", keep_default_na=False)["term"].tolist()
    counts, row = load_npz("data/counts.npz"), artists["artist"].tolist().index(ODD)
    assert counts.shape == (46, len(terms))
    assert counts[row, terms.index("null")] == 2
    assert artists["label"].value_counts().to_dict() == {"folk": 15, "jazz": 15, "punk": 15}
    analysis = api.Analysis(library)
    assert artists["x"].tolist() == pytest.approx([point.x for point in analysis.map()])

    nearest = {n.artist: n.similarity for n in analysis.neighbours(ODD, 3, True).neighbours}
    graph = nx.read_graphml("data/neighbours.graphml")
    assert {name: edge["weight"] for name, edge in graph[ODD].items()} == nearest
    similarities = load_npz("data/similarities.npz")
    assert {name: similarities[row, graph.nodes[name]["row"]] for name in nearest} == nearest

    accuracies = pd.read_csv("data/predictions.csv").groupby("model")["correct"].mean()
    results = run_json("evaluate", "--model", "knn1,nb")["results"]
    assert accuracies.to_dict() == {result["model"]: result["accuracy"] for result in results}


def test_only_an_earlier_export_is_replaced(library):
    Path("artists.csv").write_text("My list")
    assert "--force" in run("export-data", ".", status=1).output
    assert [path.name for path in Path().iterdir()] == ["artists.csv"]
    for _ in range(2):
        run("export-data", "data", "--model", "nb")


def test_the_report_links_to_its_figures(library):
    library.artists.relabel("Artist 000", [ODD])
    made = []
    for _ in range(2):
        run("export", "my report.md", "--model", "knn1,nb")
        links = re.findall(r"!\[.*\]\((\S+)\)", Path("my report.md").read_text(encoding="utf-8"))
        made.append({Path(link).stem: Path(unquote(link)).read_bytes() for link in links})
    assert list(made[0]) == ["matrix-knn1", "matrix-nb", "accuracy-by-k", "map"]
    assert made[0] == made[1]
    assert ODD in ElementTree.fromstring(made[0]["matrix-nb"]).itertext()
    run("export", "plain.md", "--model", "nb", "--no-figures")
    assert "![" not in Path("plain.md").read_text(encoding="utf-8")
