"""Worker processes for the app: progress, stopping, and nothing left behind."""
