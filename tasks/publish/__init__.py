"""Releases, and how they reach the public store."""
