"""The default model: stacked generalisation, with calibrated probabilities."""

from functools import partial

import numpy as np
from scipy.sparse import csr_array

from genretui.core.progress import Progress
from genretui.engine.auto import features
from genretui.engine.auto.base_models import BaseModels
from genretui.engine.auto.stacker import Stacker
from genretui.engine.model import Answers, Bools, Floats, Learner, Queries
from genretui.engine.threads import own_threads

GROUPS = 5
EXPLAINED_TERMS = 1000


class Auto(Learner):
    refit_is_exact = False
    _learned: tuple[BaseModels, Stacker] | None = None

    @property
    def default_folds(self) -> int:
        return 0 if len(self.data.names) <= features.EXACT_LIMIT else 5

    def predict(self, queries: Queries) -> Answers:
        base, stacker = self._learn()
        with own_threads():
            return stacker.answer(base.view(queries), self._labelled_genres)

    def leave_one_out(self) -> Answers | None:
        """The base models leave out each artist; its stacker sees no label of its whole group."""
        if self.default_folds:
            return None
        rows = np.arange(len(self.data.names))
        train_rows = [rows % GROUPS != group for group in range(min(GROUPS, len(rows)))]
        possible = self.data.memberships.sum(axis=0) > self.data.memberships
        scores, chosen = np.zeros(possible.shape), np.zeros_like(possible)
        with own_threads() as pool:
            base = BaseModels(self.data, pool)
            names = [base.name_columns(known) for known in train_rows]
            base_scores = {
                each: pool.submit(base.left_out, self._everyone, rows, each) for each in set(names)
            }
            for group, stacker in enumerate(pool.map(partial(self._stacker, base), train_rows)):
                asked = rows[group::GROUPS]
                answers = stacker.answer(
                    base_scores[names[group]].result().rows(asked), possible[asked]
                )
                scores[asked], chosen[asked] = answers.scores, answers.chosen
                self.on_progress(Progress("Evaluating auto", group + 1, len(train_rows)))
        return Answers(scores, chosen)

    def evidence(self, query: Queries, genre: int) -> Floats:
        """How far the genre's lead over the others falls when a term is taken out of the query."""
        counts = query.counts
        tried = np.argsort(-counts.data, kind="stable")[:EXPLAINED_TERMS]
        # Row 0 is the whole query, and each later row lacks one term.
        variants: csr_array = counts[np.zeros(len(tried) + 1, dtype=int)]
        variants.data[variants.indptr[1:-1] + tried] = 0
        variants.eliminate_zeros()
        base, stacker = self._learn()
        logits = stacker.logits(base.view(Queries(variants, [])))
        lead = logits[:, genre] - logits[:, self._labelled_genres].mean(axis=1)
        pushes = np.zeros(counts.nnz)
        pushes[tried] = lead[0] - lead[1:]
        return pushes

    def _learn(self) -> tuple[BaseModels, Stacker]:
        if self._learned is None:
            with own_threads() as pool:
                base = BaseModels(self.data, pool)
                self._learned = base, self._stacker(base, self._everyone)
        return self._learned

    @property
    def _labelled_genres(self) -> Bools:
        taught: Bools = self.data.memberships.sum(axis=0) > 0
        return taught

    @property
    def _everyone(self) -> Bools:
        return np.ones(len(self.data.names), dtype=bool)

    def _stacker(self, base: BaseModels, known: Bools) -> Stacker:
        rows = np.flatnonzero(known & base.testable)
        base_scores = base.left_out(known, rows, base.name_columns(known))
        memberships = self.data.memberships
        return Stacker(
            base_scores, memberships[rows], memberships[known], self.settings.multi_label
        )
