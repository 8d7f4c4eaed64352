"""The app's worker processes, so that no slow job shares a process with the keys."""

from pathlib import Path
from typing import TypeVar

from genretui.ui.workers.worker import Hand, Worker

_Hand = TypeVar("_Hand", bound=Hand)


class Background:
    """Hands out workers on one library, and sees that none outlives it."""

    def __init__(self, library: Path) -> None:
        self._library = library
        self._workers: list[Worker[Hand]] = []

    def worker(
        self, hand: type[_Hand], *, urgent: bool = False, gentle: bool = False
    ) -> Worker[_Hand]:
        """One that is not `urgent` yields the CPU; a `gentle` one may finish when stopped."""
        self._workers = [worker for worker in self._workers if not worker.gone]
        worker = Worker(hand, self._library, urgent=urgent, gentle=gentle)
        self._workers.append(worker)
        return worker

    def close(self) -> None:
        for worker in self._workers:
            worker.stop()
        for worker in self._workers:
            worker.join()
