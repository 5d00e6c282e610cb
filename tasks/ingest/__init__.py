"""From a source to validated, whole local days."""
