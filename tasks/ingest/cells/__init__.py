"""How dates, numbers and units are written in a cell."""
