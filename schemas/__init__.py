"""The contracts: settings, tables and the manifest."""
