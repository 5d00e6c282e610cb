"""Which rows and columns of a table hold what."""
