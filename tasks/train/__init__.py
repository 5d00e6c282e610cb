"""Training jobs and sampling from what they save."""
