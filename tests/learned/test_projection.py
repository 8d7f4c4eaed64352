import numpy as np
import pytest

from genretui.engine.projection import project


def clusters(sizes):
    chance = np.random.default_rng(0)
    labels = np.repeat(np.arange(len(sizes)), sizes)
    points = chance.normal(size=(len(sizes), 40))[labels] + chance.normal(size=(len(labels), 40))
    return points.astype(np.float32), labels


@pytest.mark.parametrize("sizes", [(5, 4, 4), (40, 30, 20, 10), (600, 200, 100, 50, 50)])
def test_a_points_nearest_neighbour_is_of_its_cluster(sizes):
    embeddings, labels = clusters(sizes)
    points = project(embeddings)
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    np.fill_diagonal(distances, np.inf)
    assert (labels[distances.argmin(axis=1)] == labels).mean() > 0.9
    assert (points == project(embeddings)).all()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rows", [[], [0], [0, 1], [0, 1, 2], [0] * 9, [0, 1] * 300])
def test_few_or_identical_rows_still_have_places(rows):
    points = project(clusters((2, 2))[0][np.array(rows, dtype=int)])
    assert points.shape == (len(rows), 2)
    assert np.isfinite(points).all()
