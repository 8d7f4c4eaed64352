"""Fetching a URL safely and politely."""
