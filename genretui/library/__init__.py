"""The SQLite file: artists, genres, pages and caches, with import and dump."""
