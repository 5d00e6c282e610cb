"""The stores, and releases written to them."""
