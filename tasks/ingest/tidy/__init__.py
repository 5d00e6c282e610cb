"""From the rows of a file to one reading for each meter and interval."""
