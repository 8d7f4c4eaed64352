"""Lists, folders and dumps into a library, and dumps out of it."""
