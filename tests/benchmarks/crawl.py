"""The spider against Scrapy, its memory on ten times the pages, and its pace beside a slow host."""

import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from harness import GENRETUI, parser, run, unpack, verdict

HERE = Path(__file__).parent
HOSTS = 20
ROUNDS = 3


@contextmanager
def serving(folders):
    """The hosts' origins. The last is slow."""
    command = [sys.executable, HERE / "crawl_server.py", str(HOSTS), *folders]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield [f"http://127.0.0.1:{port}" for port in server.stdout.readline().split()]
        finally:
            server.terminate()


def crawl(urls, *options):
    """Ten URLs an artist, into a new library."""
    with TemporaryDirectory() as folder:
        artists, library = Path(folder, "artists.csv"), Path(folder, "library.db")
        rows = (f"Artist {number // 10},{url}\n" for number, url in enumerate(urls))
        artists.write_text("artist,url\n" + "".join(rows))
        run(GENRETUI, "--library", library, "import", artists)
        crawled = run(GENRETUI, "--library", library, "crawl", "--json", *options)
    assert json.loads(crawled.stdout)["outcomes"]["kept"] == len(urls)
    return crawled


def scrapy(urls):
    with TemporaryDirectory() as folder:
        listing = Path(folder, "urls.txt")
        listing.write_text("\n".join(urls))
        crawled = run(sys.executable, HERE / "crawl_scrapy.py", listing, Path(folder, "pages.db"))
    assert int(crawled.stdout) == len(urls)
    return crawled


def speed_and_memory(origin):
    urls = [f"{origin}/{number}" for number in range(30_000)]
    pairs = [(crawl(urls[:3000], "--delay", 0), scrapy(urls[:3000])) for _ in range(ROUNDS)]
    ours, theirs = (median(one.seconds for one in runs) for runs in zip(*pairs, strict=True))
    print(f"3,000 pages, median of {ROUNDS}: genretui {ours:.2f} s, Scrapy {theirs:.2f} s")
    verdict("speed against Scrapy", theirs / ours, at_least=2)
    small, large = median(one.peak_mib for one, _ in pairs), crawl(urls, "--delay", 0).peak_mib
    print(f"peak memory: {small:.0f} MiB for 3,000 pages, {large:.0f} MiB for 30,000")
    verdict("memory for ten times the pages", large / small, at_most=1.25)


def polite_pace(origins):
    """The first host is the busiest. With its robots.txt, its 20 pages take 20 s at the least."""
    counts = dict.fromkeys(origins, 10) | {origins[0]: 20}
    urls = [f"{origin}/{n}" for n in range(20) for origin, count in counts.items() if n < count]
    seconds = crawl(urls).seconds
    print(f"{len(urls)} pages on {HOSTS} hosts, one slow, at the default pace: {seconds:.1f} s")
    verdict("time against the busiest host's pace", seconds / 20, at_most=1.2)


def main():
    data = parser(__doc__).parse_args().data
    with TemporaryDirectory() as scratch:
        folders = [unpack(data, name, scratch) for name in ("extract-snippets", "extract-texts")]
        with serving(folders) as origins:
            speed_and_memory(origins[0])
            polite_pace(origins)


if __name__ == "__main__":
    main()
