"""The Prefect edge of ingesting."""

from prefect import get_run_logger

from schemas.records import Data
from schemas.settings import Dataset
from tasks.edge import discreet, pipeline_task


@pipeline_task
def read_dataset(name: str, dataset: Dataset, private: str, hold_out: bool) -> Data:
    from tasks.ingest.dataset import ingest  # the flow's own process has no use for pandas

    with discreet(private, name):
        data = ingest(name, dataset, private, hold_out=hold_out)
    get_run_logger().info("%s: %s", name, data.cleaning)
    return data
