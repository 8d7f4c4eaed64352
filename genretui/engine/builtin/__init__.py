"""The built-in model, which tells an artist's genres from its text with no labels."""
