"""The same job in Scrapy, for crawl.py. Usage: crawl_scrapy.py URLS_FILE DATABASE"""

import sqlite3
import sys
from pathlib import Path

import scrapy
import zstandard
from scrapy.crawler import CrawlerProcess

SETTINGS = {
    "CONCURRENT_REQUESTS": 16,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 16,
    "DOWNLOAD_DELAY": 0,
    "ROBOTSTXT_OBEY": True,
    "COOKIES_ENABLED": False,
    "TELNETCONSOLE_ENABLED": False,
    "LOG_LEVEL": "ERROR",
}


def main(urls_file, database):
    connection = sqlite3.connect(database)
    connection.executescript(
        """PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
        CREATE TABLE pages (url TEXT PRIMARY KEY, status, content_type, zstd)"""
    )
    compressor = zstandard.ZstdCompressor(level=1)

    class Spider(scrapy.Spider):
        name = "pages"
        start_urls = Path(urls_file).read_text().split()

        def parse(self, response):
            details = response.url, response.status, response.headers["Content-Type"]
            row = (*details, compressor.compress(response.body))
            if (
                connection.execute("INSERT INTO pages VALUES (?, ?, ?, ?)", row).lastrowid % 100
                == 0
            ):
                connection.commit()

    process = CrawlerProcess(SETTINGS)
    process.crawl(Spider)
    process.start()
    connection.commit()
    print(connection.execute("SELECT count(*) FROM pages").fetchone()[0])
    connection.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
