"""The default model: a panel of views, and a judge that learns how far to trust each."""

from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from genretui.core.progress import Progress
from genretui.engine.auto import space
from genretui.engine.auto.clues import Views
from genretui.engine.auto.judge import Judge
from genretui.engine.auto.panel import Panel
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
        panel, memberships = self._panel, self.data.memberships
        rows = np.arange(len(memberships))
        possible = memberships.sum(axis=0) > memberships
        teachers = [rows % JUDGES != group for group in range(min(JUDGES, len(rows)))]
        names = [panel.name_columns(known) for known in teachers]
        scores, chosen = np.zeros(memberships.shape), np.zeros_like(memberships)
        # The matrices are now small, so whole judges share the cores better than BLAS can.
        with threadpool_limits(1), ThreadPoolExecutor(JUDGES) as pool:
            views = {each: panel.left_out(self._everyone, rows, each) for each in set(names)}
            for group, judge in enumerate(pool.map(self._train_judge, teachers)):
                asked = rows[group::JUDGES]
                answers = judge.answer(views[names[group]].rows(asked), possible[asked])
                scores[asked], chosen[asked] = answers.scores, answers.chosen
                self.on_progress(Progress("Evaluating auto", group + 1, len(teachers)))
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
