"""Whether a found page is worth keeping."""
