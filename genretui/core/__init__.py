"""Records, name keys, settings and errors. Standard library only."""
