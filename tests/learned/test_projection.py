import numpy as np
import pytest

from genretui.engine.projection import project
from tests.learned.support import dataset


@pytest.mark.parametrize("sizes", [(5, 4, 4), (40, 30, 20, 10), (600, 200, 100, 50, 50)])
def test_a_points_nearest_neighbour_shares_its_genre(sizes):
    data = dataset(sizes, signal=0.35)
    points = project(data.counts)
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    np.fill_diagonal(distances, np.inf)
    assert (data.labels[distances.argmin(axis=1)] == data.labels).mean() > 0.9
    assert (points == project(data.counts)).all()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rows", [[], [0], [0, 1], [0, 1, 2], [0] * 9, [0, 1] * 300])
def test_few_or_identical_rows_still_have_places(rows):
    points = project(dataset().counts[np.array(rows, dtype=int)])
    assert points.shape == (len(rows), 2)
    assert np.isfinite(points).all()
