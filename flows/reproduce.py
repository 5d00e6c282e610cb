"""The papers' experiments. Nothing is held out and nothing is published."""

from prefect import flow

from flows.context import active_config
from flows.fanout import Outcomes, run_datasets
from schemas.records import Data
from tasks.evaluate.load_tables import GRID, PAPER_MODELS, PAPER_PICK
from tasks.evaluate.price_tables import TABLE_3
from tasks.train.plan import Plan, paper_job


@flow(persist_result=False)
def reproduce_load(grid: bool = False) -> Outcomes:
    """Train the load paper's models, or its pick at each point of its search grid."""
    config = active_config()

    def plan(data: Data) -> Plan:
        settings = config.datasets[data.dataset]
        if grid:
            return {
                "/".join(map(str, point.values())): paper_job(data, PAPER_PICK, settings, **point)
                for point in GRID
            }
        return {model: paper_job(data, model, settings) for model in settings.model or PAPER_MODELS}

    return run_datasets(config, plan, hold_out=False)


@flow(persist_result=False)
def reproduce_price() -> Outcomes:
    """Train the price paper's twelve models, and loom beside them."""
    config = active_config()

    def plan(data: Data) -> Plan:
        settings = config.datasets[data.dataset]
        return {
            model: paper_job(data, model, settings)
            for model in settings.model or [*TABLE_3, "loom"]
        }

    return run_datasets(config, plan, hold_out=False)
