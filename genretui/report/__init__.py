"""Results as rich tables and as markdown."""
