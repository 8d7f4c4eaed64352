import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.metrics import confusion_matrix, f1_score, precision_recall_fscore_support

from genretui.engine import folds, metrics


def test_single_label_metrics_agree_with_scikit_learn():
    draw = np.random.default_rng(0)
    true, predicted = draw.integers(4, size=50), draw.integers(3, size=50)
    marks = np.eye(4, dtype=bool)
    measured = metrics.measure(marks[true], marks[predicted])
    expected = precision_recall_fscore_support(true, predicted, zero_division=0)
    ours = (measured.precision, measured.recall, measured.f1, measured.support)
    assert np.allclose(ours, expected)
    assert measured.macro_f1 == pytest.approx(expected[2].mean())
    assert (metrics.confusion(true, marks[predicted]) == confusion_matrix(true, predicted)).all()


def test_multi_label_metrics_agree_with_scikit_learn():
    truth, chosen = np.random.default_rng(0).random((2, 40, 5)) < 0.3
    measured = metrics.measure(truth, chosen)
    assert measured.micro_f1 == pytest.approx(f1_score(truth, chosen, average="micro"))
    assert measured.macro_f1 == pytest.approx(f1_score(truth, chosen, average="macro"))


@pytest.mark.parametrize(("wins", "total"), [(0, 5), (76, 80), (40, 80), (1500, 2900), (7, 7)])
def test_intervals_and_paired_tests_agree_with_scipy(wins, total):
    expected = binomtest(wins, total)
    assert metrics.wilson_interval(wins, total) == pytest.approx(
        expected.proportion_ci(method="wilson")
    )
    assert metrics.mcnemar(wins, total - wins) == pytest.approx(expected.pvalue)


def test_folds_are_even_and_depend_only_on_the_seed_and_the_names():
    names = [f"artist {number}" for number in range(23)]

    def named(order, seed):
        return [{order[row] for row in fold} for fold in folds.split(order, 5, seed)]

    assert sorted(map(len, named(names, 0))) == [4, 4, 5, 5, 5]
    assert named(names, 0) == named(names[::-1], 0) != named(names, 1)
