"""The two stores, and the files in them. Every stage uses these."""
