"""From a source to validated, whole local days.

`sources` fetch files, and `formats` open each as a table of cells. `layout` finds which row and
column holds what, `cells` reads the dates, numbers and units in them, and `tidy` makes one reading
for each meter and interval. `read.py` takes a file through these, and `prepare.py` makes the days.
"""
