"""The spider: takes a job for each artist, finds and fetches pages, and reports events."""
