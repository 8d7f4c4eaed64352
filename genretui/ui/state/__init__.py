"""What the app knows and is doing. Each part tells the widgets of changes by a `Signal`."""
