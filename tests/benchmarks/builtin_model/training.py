"""Fitting the built-in model: the mentions' chances, then the embeddings, then the calibration."""

from collections import Counter
from dataclasses import replace

import numpy as np
from builtin_model.examples import TREE, artist_id, lexicon
from scipy.optimize import minimize
from scipy.sparse import csr_array, hstack, vstack
from sklearn.linear_model import LogisticRegression, Ridge

from genretui.engine.builtin.features import Mentions, mention_contexts, word_vectors
from genretui.engine.builtin.model import STYLES, BuiltinModel
from genretui.engine.builtin.scanning import Scanner, words_of
from genretui.engine.builtin.scope import ENGLISH, FOREIGN, listed_words
from genretui.engine.probability import sigmoid, softmax

RANK = 108
EPOCHS = 8
BATCH = 256
RATE = 0.11
DROPOUT = 0.4
FAMILY_LOSS = 1.0
RIDGE_PENALTY = 1.5
RIDGE_WEIGHT = 3.0
LEAST_ARTISTS = 8
"""A word that fewer artists' texts use is mostly a name."""

GENRES = TREE.names
COLUMN = {genre: column for column, genre in enumerate(GENRES)}
ABOVE = np.array([(COLUMN[g], COLUMN[a]) for g in GENRES for a in TREE.ancestors(g)]).T
ABOVE_MARKS = csr_array((np.ones(ABOVE.shape[1], np.float32), tuple(ABOVE)))
FAMILY_OF = np.array([TREE.families.index(TREE.family(genre)) for genre in GENRES])
IN_FAMILY = (FAMILY_OF[:, None] == np.arange(len(TREE.families))).astype(np.float32)


def phrase_table():
    """Each way of writing a genre in running text, and the genre."""
    names = {name: genres[0] for name, genres in TREE.kindred.items() if len(genres) == 1}
    table = {}
    for name, genre in (names | dict(TREE.spellings)).items():
        words = words_of(name)
        if "/" in name or sum(map(len, words)) < 3:
            continue
        spaced = " ".join(words)
        variants = [spaced.replace(" and ", " n "), spaced.replace("hip hop", "rap")]
        if genre.endswith(("Hip Hop", "Rap")):
            variants += [variant + "per" for variant in variants if variant.endswith("rap")]
        if len(words) == 2:
            variants.append("".join(words))
        for variant in variants:
            table.setdefault(variant, COLUMN[genre])
        table[spaced] = COLUMN[genre]
    return table


def vocabulary_of(examples, phrases):
    """The words, and their idf. Numbers and function words have none, but decades have."""
    words_by_artist = {}
    for example in examples:
        if example.view == "whole":
            words_by_artist.setdefault(artist_id(example.artist), set()).update(
                words_of(example.text)
            )
    df = Counter(word for words in words_by_artist.values() for word in words)
    listed = words_of(" ".join(word for words in lexicon().values() for word in words))
    wanted = {word for word, artists in df.items() if artists >= LEAST_ARTISTS}
    wanted |= {*listed, *listed_words(), *" ".join(phrases).split()}
    vocabulary = ["", *sorted(wanted)]
    idf = np.log(len(words_by_artist) / np.array([df[word] + 10 for word in vocabulary]))
    unused = {"", "xx", *ENGLISH.split(), *FOREIGN.split()}
    is_used = [w not in unused and (not w.isdigit() or len(w) == 4) for w in vocabulary]
    return vocabulary, (idf * is_used).astype(np.float32)


def label_marks(examples):
    marks = np.zeros((len(examples), len(GENRES)), dtype=np.float32)
    for row, example in enumerate(examples):
        marks[row, [COLUMN[genre] for genre in example.genres]] = 1
    return marks


def features_of(examples, vocabulary, idf, phrases):
    """The word vectors, and each mention's row, genre and context."""
    scanner, genre_of = Scanner(vocabulary, list(phrases)), np.array(list(phrases.values()))
    vectors, rows, genres, contexts = [], [], [], []
    for start in range(0, len(examples), 1000):
        scan = scanner.scan([example.text for example in examples[start : start + 1000]])
        first, last, found = scanner.find_phrases(scan)
        context, width = mention_contexts(scan, first, last, found, len(vocabulary), len(phrases))
        vectors.append(word_vectors(scan, idf))
        rows.append(start + scan.rows[first])
        genres.append(genre_of[found])
        contexts.append(context.astype(np.int32))
    return vstack(vectors, format="csr"), *map(np.concatenate, (rows, genres, contexts)), width


def fit_contexts(contexts, width, is_right, weights):
    """Logistic regression by Adagrad. Every mention has a length, which serves as the bias."""
    chance = np.random.default_rng(0)
    learned, squares = np.zeros(width), np.full(width, 1.0)
    for _ in range(3):
        for batch in np.array_split(chance.permutation(len(contexts)), len(contexts) // 2000 + 1):
            errors = (sigmoid(learned[contexts[batch]].sum(axis=1)) - is_right[batch]) * weights[
                batch
            ]
            slopes = np.bincount(contexts[batch].ravel(), errors.repeat(contexts.shape[1]), width)
            squares += slopes**2
            learned -= 0.05 * slopes / np.sqrt(squares)
    return learned.astype(np.float16)


def score_errors(shares, targets):
    """The gradient of the genres' and the families' cross-entropies, with respect to the scores."""
    wanted = (targets @ IN_FAMILY) / (shares @ IN_FAMILY + 1e-12)
    return shares - targets + FAMILY_LOSS * shares * (1 - wanted[:, FAMILY_OF])


def fit_embeddings(inputs, mentions, marks, weights, seed=0):
    """Minimises the cross-entropy of the genres and of their families, by Adagrad with dropout.

    A genre's embedding is the sum of its own and its ancestors', so rare styles learn from kin.
    """
    chance = np.random.default_rng(seed)
    targets = marks / marks.sum(axis=1, keepdims=True)
    signals = mentions.signals(ABOVE_MARKS, csr_array(IN_FAMILY))
    embeddings = np.zeros((inputs.shape[1], RANK), np.float32)
    own = chance.normal(0, 0.1, (len(GENRES), RANK)).astype(np.float32)
    biases = np.log(weights @ targets + 1)
    signal_weights = np.full(len(signals), 0.5, np.float32)
    squares = [
        np.full(len(each), 0.03, np.float32) for each in (embeddings, own, biases, signal_weights)
    ]

    def step(values, squares, slopes, rate, at=slice(None)):
        squares[at] += (slopes**2).reshape(len(slopes), -1).mean(axis=1)
        values[at] -= (slopes.T * (rate / np.sqrt(squares[at]))).T

    for epoch in range(EPOCHS):
        rate = RATE * min(1, 2 * (1 - epoch / EPOCHS))
        for batch in np.array_split(chance.permutation(len(marks)), len(marks) // BATCH):
            x = inputs[batch]
            x.data *= (chance.random(x.nnz) > DROPOUT) / np.float32(1 - DROPOUT)
            used, columns = np.unique(x.indices, return_inverse=True)
            x = csr_array((x.data, columns, x.indptr), shape=(len(batch), len(used)))
            direct = np.stack([signal[batch].toarray().ravel() for signal in signals])
            vectors, outputs = x @ embeddings[used], ABOVE_MARKS @ own
            scores = (
                vectors @ outputs.T + biases + (signal_weights @ direct).reshape(len(batch), -1)
            )
            shares = np.exp(scores - scores.max(axis=1, keepdims=True))
            shares /= shares.sum(axis=1, keepdims=True)
            errors = weights[batch, None] * score_errors(shares, targets[batch])
            step(embeddings, squares[0], x.T @ (errors @ outputs), rate, used)
            step(own, squares[1], ABOVE_MARKS.T @ (errors.T @ vectors), rate / 5)
            step(biases, squares[2], errors.sum(axis=0), 0.1)
            step(signal_weights, squares[3], direct @ errors.ravel(), 0.2)
    return embeddings, (ABOVE_MARKS @ own).T, biases, signal_weights


def fit_ridge(inputs, marks, weights):
    """Least squares from the inputs to the families, whose mistakes differ from the softmax's."""
    targets = marks @ IN_FAMILY
    targets /= targets.sum(axis=1, keepdims=True)
    ridge = Ridge(RIDGE_PENALTY, solver="sparse_cg", tol=1e-2).fit(inputs, targets, weights)
    return ridge.coef_.T.astype(np.float32), ridge.intercept_.astype(np.float32)


def self_labelled(model, examples):
    """The unlabelled examples of whose family the model is sure, with its likeliest genres."""
    guesses = model.read(example.text for example in examples)
    shares = np.vstack([part for _, part in guesses.shares()])
    sure = np.flatnonzero(guesses.applies & (guesses.families.max(axis=1) > 0.85))
    families = guesses.families[sure].argmax(axis=1)
    # Classical music and jazz would swamp the rest.
    weights = 0.5 * np.minimum(1, 400 / np.bincount(families)[families])
    for row, weight in zip(sure, weights, strict=True):
        own = shares[row]
        genres = tuple(GENRES[n] for n in np.argsort(-own)[:4] if own[n] > 0.35 * own.max())
        yield replace(examples[row], genres=genres, weight=weight, is_guess=True)


def rebalanced(model, examples):
    """The arrays that set how far each part of the scores counts, refitted on other artists.

    On their own training texts the embeddings look better than they are, and drown the mentions.
    The ridge regression's part stays: it helps the choice of a family, but not the likelihood.
    """
    arrays, guesses = model.arrays, model.read(example.text for example in examples)
    targets = label_marks(examples)
    targets /= targets.sum(axis=1, keepdims=True)
    weights = np.array([example.weight for example in examples], dtype=np.float32)[:, None]
    outputs = arrays["genre_embeddings"].copy()
    parts = [guesses.vectors[:, :RANK] @ outputs[:RANK], arrays["biases"] + 0 * targets]
    parts += [each.toarray() for each in guesses.mentions.signals(model.above, model.in_family)]
    parts = np.stack(parts).reshape(len(parts), -1)

    def loss_and_slopes(scales):
        shares = softmax((scales @ parts).reshape(targets.shape))
        loss = -np.sum(weights * targets * np.log(shares))
        loss -= FAMILY_LOSS * np.sum(weights * (targets @ IN_FAMILY) * np.log(shares @ IN_FAMILY))
        return loss, parts @ (weights * score_errors(shares, targets)).ravel()

    start = np.array([1, 1, *arrays["signal_weights"]], dtype=float)
    fitted = minimize(loss_and_slopes, start, jac=True, method="L-BFGS-B", options={"maxiter": 25})
    # These artists are few, so go only part of the way.
    scales = (0.3 * start + 0.7 * fitted.x).astype(np.float32)
    outputs[:RANK] *= scales[0]
    biases = arrays["biases"] * scales[1]
    return {"genre_embeddings": outputs, "biases": biases, "signal_weights": scales[2:]}


def calibrations(model, examples):
    guesses, marks = model.read(example.text for example in examples), label_marks(examples)
    shares = np.vstack([part for _, part in guesses.shares()])
    weights = np.array([example.weight for example in examples])

    def fit(sums, is_right):
        features = guesses.calibration_features(slice(None), shares, sums)
        regression = LogisticRegression(C=10, fit_intercept=False, solver="newton-cholesky")
        regression.fit(
            features.reshape(-1, features.shape[-1]).astype(float),
            is_right.ravel() > 0,
            weights.repeat(sums.shape[1]),
        )
        return regression.coef_[0].astype(np.float32)

    is_style = [genre not in TREE.families for genre in GENRES]
    best = np.argsort(-shares * is_style, axis=1)[:, :STYLES]
    return {
        "family_calibration": fit(shares @ IN_FAMILY, marks @ IN_FAMILY),
        "style_calibration": fit(*(np.take_along_axis(x, best, axis=1) for x in (shares, marks))),
    }


def train(examples, calibration_examples):
    """The arrays of a `BuiltinModel`."""
    phrases = phrase_table()
    vocabulary, idf = vocabulary_of(examples, phrases)
    words, rows, genres, contexts, width = features_of(examples, vocabulary, idf, phrases)
    marks = label_marks(examples)
    weights = np.array([example.weight for example in examples], dtype=np.float32)

    is_stated = np.array([not example.is_guess for example in examples])
    # A long article has hundreds of mentions, and must not outweigh as many short ones.
    mention_weights = (weights * is_stated)[rows] / np.sqrt(np.bincount(rows)[rows] / 5 + 1)
    context_weights = fit_contexts(contexts, width, marks[rows, genres], mention_weights)
    chances = sigmoid(context_weights[contexts].sum(axis=1, dtype=np.float32))
    mentions = Mentions.gathered(rows, genres, chances, marks.shape)

    inputs = hstack([words, mentions.vectors(ABOVE_MARKS)], format="csr")
    embeddings, outputs, biases, signal_weights = fit_embeddings(inputs, mentions, marks, weights)
    slopes, intercepts = fit_ridge(inputs, marks, weights)
    embeddings = np.hstack([embeddings, slopes])
    outputs = np.vstack([outputs, RIDGE_WEIGHT * IN_FAMILY.T])
    biases += RIDGE_WEIGHT * intercepts[FAMILY_OF]
    of_words = embeddings[: len(vocabulary)]
    scales = np.abs(of_words).max(axis=1) / 127 + np.float32(1e-12)
    names = {
        "vocabulary": vocabulary,
        "phrases": phrases,
        "genres": GENRES,
        "families": TREE.families,
    }
    arrays = {key: np.frombuffer("\n".join(own).encode(), np.uint8) for key, own in names.items()}
    arrays |= {
        "above": ABOVE.astype(np.int32),
        "family_of": FAMILY_OF,
        "genre_of_phrase": np.array(list(phrases.values())),
        "idf": idf,
        "context_weights": context_weights,
        "word_embeddings": np.round(of_words / scales[:, None]).astype(np.int8),
        "word_scales": scales,
        "mention_embeddings": embeddings[len(vocabulary) :],
        "genre_embeddings": np.ascontiguousarray(outputs),
        "biases": biases,
        "signal_weights": signal_weights,
    }
    arrays |= rebalanced(BuiltinModel(arrays), calibration_examples)
    return arrays | calibrations(BuiltinModel(arrays), calibration_examples)
