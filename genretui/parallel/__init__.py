"""Spreading Python-heavy work over this machine's cores."""
