VERSION = 1
"""Keys the caches of extracted text. Raise it whenever the output for any page can change."""
