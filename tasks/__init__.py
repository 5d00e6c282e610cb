"""The stages of the pipeline, as plain functions with Prefect tasks at the edge."""
