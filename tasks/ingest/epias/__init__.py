"""Hourly prices and consumption from the EPİAŞ Transparency Platform 2.0."""
