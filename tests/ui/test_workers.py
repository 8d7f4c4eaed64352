import asyncio
import os
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import psutil
import pytest

from genretui.actions.log import log_path
from genretui.core.errors import GenretuiError, NotFoundError
from genretui.ui.workers.worker import WorkerPool


def count_to_three(context):
    print("Printing must not reach the pipe.")
    for number in range(3):
        context.report(number)
    return os.getpid()


def work_until_stopped(context):
    context.report("started")
    while not context.should_stop():
        time.sleep(0.01)
    return "saved"


def hang_in_a_pool(context):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        context.report([os.getpid(), pool.submit(os.getpid).result()])
        pool.submit(time.sleep, 600).result()


@pytest.fixture
async def pool(band):
    workers = WorkerPool(band)
    yield workers
    await workers.close()


async def started(worker, job, **options):
    reports = asyncio.Queue()
    task = asyncio.create_task(worker.run(job, reports.put_nowait, **options))
    return task, await reports.get(), reports


async def test_progress_results_and_failures(pool, tmp_path):
    (tmp_path / "pickle.py").write_text("raise SystemExit")
    worker, heard = pool.worker(), []
    first = await worker.run(count_to_three, heard.append)
    assert heard == [0, 1, 2]
    assert first != os.getpid()
    with pytest.raises(NotFoundError, match="Did you mean “Gale”"):
        await worker.run(lambda context: context.library.artists.id_of("Gail e"))
    with pytest.raises(GenretuiError, match="ZeroDivisionError") as raised:
        await worker.run(lambda _: 1 / 0)
    assert str(log_path()) in str(raised.value)
    assert "Traceback" in log_path().read_text()
    assert await worker.run(count_to_three) == first
    with pytest.raises(GenretuiError, match="worker process was lost"):
        await worker.run(lambda _: os._exit(1))
    assert await worker.run(count_to_three) != first


async def test_a_long_job_makes_way_for_an_urgent_one_and_ends_when_cancelled(pool):
    worker = pool.worker()
    process = await worker.run(count_to_three)
    task, _, reports = await started(worker, work_until_stopped, interruptible=True)
    assert await worker.run(count_to_three, urgent=True) == process
    assert await reports.get() == "started"
    task.cancel()
    assert await worker.run(count_to_three) == process


async def test_a_worker_that_is_stopped_gently_finishes(pool):
    worker = pool.worker()
    task, *_ = await started(worker, work_until_stopped)
    worker.stop(gently=True)
    assert await task == "saved"


@pytest.mark.parametrize("gently", [False, True])
async def test_stopping_ends_a_stuck_job_and_its_pool(pool, gently):
    worker = pool.worker()
    task, pids, _ = await started(worker, hang_in_a_pool)
    processes = list(map(psutil.Process, pids))
    worker.stop(gently=gently)
    with pytest.raises(asyncio.CancelledError):
        await task
    await worker.join()
    alive = psutil.wait_procs(processes, timeout=2)[1]
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)
