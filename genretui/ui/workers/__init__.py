"""Worker processes, so that no slow job shares a process with the keys."""
