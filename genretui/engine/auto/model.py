"""The default model: a panel of views, and a judge that learns how far to trust each."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from genretui.core.progress import Progress
from genretui.engine.auto import space
from genretui.engine.auto.clues import Views
from genretui.engine.auto.judge import Judge
from genretui.engine.auto.panel import NameColumns, Panel
from genretui.engine.model import Answers, Bools, Floats, Model, Queries

JUDGES = 5
EXPLAINED_TERMS = 1000


class Auto(Model):
    @property
    def default_folds(self) -> int:
        return 0 if len(self.data.names) <= space.EXACT_LIMIT else 5

    def predict(self, queries: Queries) -> Answers:
        return self._judge.answer(self._view(queries), self._taught)

    def leave_one_out(self) -> Answers | None:
        """The views leave out each artist alone; its judge has seen no label of its whole group."""
        if self.default_folds:
            return None
        memberships = self.data.memberships
        rows = np.arange(len(memberships))
        possible = memberships.sum(axis=0) > memberships
        scores, chosen = np.zeros(memberships.shape), np.zeros_like(memberships)
        views: dict[NameColumns, Views] = {}
        for number in range(min(JUDGES, len(rows))):
            self.on_progress(Progress("Cross-validating auto", number, JUDGES))
            known, group = rows % JUDGES != number, rows[number::JUDGES]
            names = self._panel.name_columns(known)
            if names not in views:
                views[names] = self._panel.left_out(self._everyone, rows, names)
            answers = self._train_judge(known).answer(views[names].rows(group), possible[group])
            scores[group], chosen[group] = answers.scores, answers.chosen
        return Answers(scores, chosen)

    def evidence(self, query: Queries, genre: int) -> Floats:
        """How far the genre's lead over the others falls when a term is taken out of the query."""
        counts = query.counts
        tried = np.argsort(-counts.data, kind="stable")[:EXPLAINED_TERMS]
        # Row 0 is the whole query, and each later row lacks one term.
        variants: csr_array = counts[np.zeros(len(tried) + 1, dtype=int)]
        variants.data[variants.indptr[1:-1] + tried] = 0
        variants.eliminate_zeros()
        logits = self._judge.logits(self._view(Queries(variants, [])))
        lead = logits[:, genre] - logits[:, self._taught].mean(axis=1)
        pushes = np.zeros(counts.nnz)
        pushes[tried] = lead[0] - lead[1:]
        return pushes

    @cached_property
    def _panel(self) -> Panel:
        return Panel(self.data)

    @cached_property
    def _judge(self) -> Judge:
        return self._train_judge(self._everyone)

    @property
    def _taught(self) -> Bools:
        taught: Bools = self.data.memberships.sum(axis=0) > 0
        return taught

    @property
    def _everyone(self) -> Bools:
        return np.ones(len(self.data.names), dtype=bool)

    def _view(self, queries: Queries) -> Views:
        return self._panel.view(queries, self._panel.name_columns(self._everyone))

    def _train_judge(self, known: Bools) -> Judge:
        rows = np.flatnonzero(known & self._panel.testable)
        views = self._panel.left_out(known, rows, self._panel.name_columns(known))
        memberships = self.data.memberships
        return Judge(views, memberships[rows], memberships[known], self.settings.multi_label)
