"""What Dask costs: the same cold evaluation on this machine's pool, and on as many workers."""

import shutil
import tempfile
from pathlib import Path

from classic import EVALUATE
from distributed import LocalCluster
from harness import GENRETUI, parser, run
from synthetic import write_collection

from genretui.parallel.processes import cores


def compare(data, artists, address):
    with tempfile.TemporaryDirectory() as folder:
        source = write_collection(data, artists, Path(folder, "artists.jsonl"), html_pages=10)
        here, there = Path(folder, "here.db"), Path(folder, "there.db")
        run(GENRETUI, "--library", here, "import", source)
        shutil.copy(here, there)
        pool = run(GENRETUI, "--library", here, *EVALUATE, "--json")
        dask = run(GENRETUI, "--library", there, *EVALUATE, "--json", "--cluster", address)
    assert pool.stdout == dask.stdout
    print(f"{artists:,} artists of ten pages: pool {pool.seconds:.1f} s, Dask {dask.seconds:.1f} s")


if __name__ == "__main__":
    data = parser(__doc__).parse_args().data
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=cores(), **options) as cluster:
        for artists in (80, 800, 8_000):
            compare(data, artists, cluster.scheduler_address)
