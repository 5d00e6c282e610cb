"""Price paths from past origins, against what followed."""

from datetime import date

from prefect import flow

from flows.context import active_config
from flows.fanout import Outcomes, run_datasets
from schemas.records import Data
from tasks.train.plan import Plan, backtest_jobs


@flow(persist_result=False)
def backtest(start: date | None = None, weeks: int | None = None) -> Outcomes:
    """Backtest every dataset's models, and the bootstrap beside them. Nothing is published."""
    config = active_config()

    def plan(data: Data) -> Plan:
        return backtest_jobs(data, config.datasets[data.dataset], start, weeks)

    return run_datasets(config, plan, hold_out=False)
