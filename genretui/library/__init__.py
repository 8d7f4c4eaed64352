"""The SQLite file: artists, genres, pages, crawl records, caches and the history of edits."""
