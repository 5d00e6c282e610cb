"""File formats, each read into a table of cells that are not yet interpreted."""
