"""Audio files: reading their tags, and writing the genre alone."""
