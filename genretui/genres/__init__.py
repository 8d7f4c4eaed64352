"""The built-in tree of genres, and the reading of the names that people give genres."""
