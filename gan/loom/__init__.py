"""`loom`: a next-step generator of dated, unbroken series."""
