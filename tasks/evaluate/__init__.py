"""Scores of synthetic against real data."""
