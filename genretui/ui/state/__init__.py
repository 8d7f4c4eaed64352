"""What the app knows and is doing, apart from how it looks."""
