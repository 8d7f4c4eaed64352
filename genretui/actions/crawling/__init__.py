"""Runs the spider for a library, and stores what it finds. Start at `crawler.py`."""
