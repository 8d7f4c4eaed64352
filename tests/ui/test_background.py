import asyncio
import os
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import psutil
import pytest

from genretui import api
from genretui.core.errors import GenretuiError, NotFoundError
from genretui.ui.workers.worker import Hand


class Chores(Hand):
    def count_to(self, last):
        print("Printing must not reach the pipe.")
        for number in range(last):
            self.report(number)
        return os.getpid()

    def look_up(self, name):
        return self.library.artists.id_of(name)

    def divide(self):
        return 1 / 0

    def die(self):
        os._exit(1)

    def work_until_stopped(self):
        self.report("started")
        while not self.should_stop():
            time.sleep(0.01)
        return "saved"

    def hang_in_a_pool(self):
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            self.report([os.getpid(), pool.submit(os.getpid).result()])
            pool.submit(time.sleep, 600).result()


@pytest.fixture
def background(band):

    crew = api.Background(band)
    yield crew
    crew.close()


async def started(worker, job):
    reports = asyncio.Queue()
    worker.on_progress = reports.put_nowait
    task = asyncio.create_task(worker.run(job))
    return task, await reports.get()


async def test_progress_results_and_failures(background, tmp_path):
    (tmp_path / "pickle.py").write_text("raise SystemExit")
    worker, heard = background.worker(Chores), []
    worker.on_progress = heard.append
    first = await worker.run(Chores.count_to, 3)
    assert heard == [0, 1, 2]
    assert first != os.getpid()
    with pytest.raises(NotFoundError, match="Did you mean “Gale”"):
        await worker.run(Chores.look_up, "Gail e")
    with pytest.raises(GenretuiError, match="ZeroDivisionError"):
        await worker.run(Chores.divide)
    assert await worker.run(Chores.count_to, 0) == first
    with pytest.raises(GenretuiError, match="worker process was lost"):
        await worker.run(Chores.die)
    assert await worker.run(Chores.count_to, 0) != first


async def test_a_gentle_worker_finishes_when_stopped(background):
    worker = background.worker(Chores, gentle=True)
    task, _ = await started(worker, Chores.work_until_stopped)
    worker.stop()
    assert await task == "saved"


@pytest.mark.parametrize("gentle", [False, True])
async def test_stopping_ends_a_stuck_job_and_its_pool(background, gentle):
    worker = background.worker(Chores, gentle=gentle)
    task, pids = await started(worker, Chores.hang_in_a_pool)
    processes = list(map(psutil.Process, pids))
    worker.stop()
    with pytest.raises(asyncio.CancelledError):
        await task
    alive = psutil.wait_procs(processes, timeout=2)[1]
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)
