"""Joins the layers: caches, worker processes and model files."""
