"""Genres for audio files: `preview.py` finds them, and `writing.py` writes them."""
