"""The Prefect flows, which order and fan out tasks."""
