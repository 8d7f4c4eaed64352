"""One reader for each kind of input. Each yields entries, and none touches the library."""
