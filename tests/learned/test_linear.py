from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array, hstack
from sklearn.linear_model import LogisticRegression
from sklearn.linear_model import Perceptron as TextbookPerceptron

from genretui.core.errors import DivergedError, OptionError
from genretui.core.settings import OPTIMISERS, Settings, TrainOptions
from genretui.engine.features import inverse_frequencies, unit_vectors
from genretui.engine.linear.model import BIAS_INPUT, Perceptron, Sigmoid, Softmax
from tests.learned.support import accuracy, dataset, everyone

MODELS = [Perceptron, Softmax, Sigmoid]
DATA, UNSEEN = dataset(), dataset(seed=1)


def make(model, data=DATA, multi_label=False, seed=0, **options):
    settings = Settings(training=TrainOptions(**options), multi_label=multi_label, seed=seed)
    return model(data, settings)


@pytest.mark.parametrize("loss", [None, "mse"])
@pytest.mark.parametrize("optimiser", OPTIMISERS)
@pytest.mark.parametrize("model", MODELS)
def test_defaults_converge_and_learn(model, optimiser, loss):
    trained = make(model, optimiser=optimiser, loss=loss)
    assert accuracy(trained.predict(everyone(UNSEEN)), UNSEEN) > 0.9
    assert trained.training.converged
    assert trained.notes[1].startswith("Converged")


def test_softmax_finds_the_optimum_that_scikit_learn_does():
    vectors = unit_vectors(DATA.counts, inverse_frequencies(DATA.counts))
    inputs = hstack([vectors, np.full((45, 1), BIAS_INPUT)]).toarray()
    peer = LogisticRegression(C=1 / (45 * 0.001), fit_intercept=False, tol=1e-10)
    expected = peer.fit(inputs, DATA.labels).predict_proba(inputs)
    scores = make(Softmax, penalty=0.001).predict(everyone(DATA)).scores
    assert scores == pytest.approx(expected, abs=3e-3)


@pytest.mark.parametrize("model", MODELS)
def test_several_genres_at_once(model):
    data, unseen = (dataset((60, 60, 60), signal=0.5, second_genres=True, seed=s) for s in (0, 1))
    answers = make(model, data, multi_label=True).predict(everyone(unseen))
    assert answers.chosen.any(axis=1).all()
    assert (answers.chosen == unseen.memberships).mean() > 0.93
    assert np.allclose(answers.scores.sum(axis=1), 1) == (model is Softmax)


@pytest.mark.parametrize("multi_label", [False, True])
@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("rows", [np.flatnonzero(DATA.labels != 0), np.array([0])])
def test_a_genre_with_no_artist_is_never_chosen(model, rows, multi_label):
    part = DATA.subset(rows)
    answers = make(model, part, multi_label).predict(everyone(DATA))
    assert not answers.scores[:, part.genre_sizes == 0].any()
    assert not answers.chosen[:, part.genre_sizes == 0].any()


def test_a_term_that_no_artist_has_changes_nothing():
    def widened(counts, count):
        return hstack([counts, csr_array(np.full((45, 1), count, np.int32))], format="csr")

    data = replace(DATA, counts=widened(DATA.counts, 0), terms=[*DATA.terms, "zz"])
    queries = replace(everyone(UNSEEN), counts=widened(UNSEEN.counts, 7))
    expected = make(Softmax).predict(everyone(UNSEEN)).scores
    assert make(Softmax, data).predict(queries).scores == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("optimiser", ["gd", "sgd", "minibatch", "momentum", "adam"])
@pytest.mark.parametrize("rate", [1e4, 1e300])
def test_divergence_is_an_error(optimiser, rate):
    with pytest.raises(DivergedError, match="rate below"):
        make(Perceptron, loss="mse", optimiser=optimiser, rate=rate).predict(everyone(DATA))


@pytest.mark.parametrize("options", [{"epochs": 2}, {"epochs": 40, "rate": 1e-9}])
def test_stopping_short_is_not_called_convergence(options):
    assert make(Softmax, optimiser="gd", **options).notes[1].startswith("Not converged")


def test_each_epoch_is_reported():
    steps = []
    training = Softmax(DATA, Settings(), steps.append).training
    assert [(step.done, step.loss) for step in steps] == list(enumerate(training.losses))
    assert training.losses[0] == pytest.approx(np.log(3))


def test_the_seed_decides_the_order_of_the_rows():
    first, again, other = (
        make(Softmax, optimiser="sgd", epochs=2, seed=seed).training.losses for seed in (1, 1, 2)
    )
    assert first == again != other


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        (Softmax, {"rate": 0}, "of at least"),
        (Softmax, {"rate": float("nan")}, "of at least"),
        (Softmax, {"epochs": -1}, "of at least"),
        (Softmax, {"penalty": -1}, "of at least 0"),
        (Softmax, {"optimiser": "adan"}, "Did you mean “adam”"),
        (Softmax, {"optimiser": "sgd", "batch_size": 8}, "no batch size"),
        (Softmax, {"loss": "bce"}, "nll or mse"),
        (Sigmoid, {"loss": "nll"}, "bce or mse"),
        (Perceptron, {"loss": "nll"}, "Use mse"),
    ],
)
def test_options_that_make_no_sense_are_refused(model, options, message):
    with pytest.raises(OptionError, match=message):
        make(model, **options)


@pytest.mark.parametrize("model", MODELS)
def test_the_strongest_evidence_is_one_of_the_genres_own_terms(model):
    query, genre = UNSEEN.as_queries(np.array([0])), UNSEEN.labels[0]
    pushes = make(model).evidence(query, genre)
    assert query.counts.indices[pushes.argmax()] % 10 == genre


@pytest.mark.parametrize("optimiser", OPTIMISERS)
@pytest.mark.parametrize("model", MODELS)
def test_raw_counts_are_learnt_at_the_default_rates(model, optimiser):
    trained = make(model, optimiser=optimiser, inputs="counts")
    assert (trained.layer.inputs(DATA.counts) != DATA.counts).nnz == 0
    assert accuracy(trained.predict(everyone(UNSEEN)), UNSEEN) > 0.85


def test_the_plain_perceptron_takes_the_textbook_steps():
    trained = make(Perceptron, loss="mistakes", inputs="counts")
    peer = TextbookPerceptron(shuffle=False, tol=None, max_iter=50)
    peer.fit(DATA.counts.toarray(), DATA.labels)
    assert trained.layer.weight.tolist() == peer.coef_.tolist()
    assert trained.layer.bias.tolist() == peer.intercept_.tolist()
    assert (trained.training.converged, trained.training.losses[-1]) == (True, 0)


def test_the_plain_perceptron_says_when_no_line_separates_the_genres():
    same = replace(DATA, counts=DATA.counts[[0] * 45])
    assert "linearly separable" in make(Perceptron, same, loss="mistakes", epochs=3).notes[1]


@pytest.mark.parametrize("options", [{"optimiser": "adam"}, {"penalty": 0.1}, {"batch_size": 4}])
def test_the_plain_perceptron_refuses_what_would_change_its_rule(options):
    with pytest.raises(OptionError, match="plain perceptron"):
        make(Perceptron, loss="mistakes", **options)


def test_held_out_artists_are_measured_and_change_no_weight():
    watched, plain = make(Softmax), make(Softmax)
    watched.held_out = UNSEEN
    assert (watched.layer.weight == plain.layer.weight).all()
    right = plain.predict(everyone(UNSEEN)).scores[UNSEEN.memberships]
    assert watched.training.held_out_losses[-1] == pytest.approx(-np.log(right).mean())


def test_too_many_weights_are_refused_before_any_fold_is_trained(monkeypatch):
    monkeypatch.setattr("genretui.engine.linear.model._MOST_WEIGHTS", 500)
    with pytest.raises(OptionError, match="--min-df"):
        make(Softmax)
