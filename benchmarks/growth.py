"""Each stage and each model on ten times the usual input, against its CPU time on the usual one."""

from datetime import UTC, datetime

from threadpoolctl import threadpool_limits

from benchmarks.support import WATTLOOM, Line, here, measure
from deployments.simulate import simulate_load, simulate_prices
from gan.table import MODELS
from schemas.config import Config
from schemas.records import Run
from schemas.settings import Dataset
from tasks.evaluate.score import baseline
from tasks.evaluate.stored import load_real, score_job
from tasks.ingest.dataset import ingest
from tasks.publish.assemble import assemble
from tasks.publish.release import publish
from tasks.report.pages import reports
from tasks.storage.pair import open_stores
from tasks.train.child import train
from tasks.train.plan import plan_jobs


def _compared(small, large, size):
    for name, cost in large.items():
        usual = f"a tenth of the input: {small[name].wall:.2f} s, {small[name].memory_gb:.1f} GB"
        yield Line(f"{name}, {size}", cost, cost.cpu / small[name].cpu, usual, 10)


def stages(folder):
    """Half a year of a fleet, in this process and on one thread, as in a worker."""
    threadpool_limits(1)
    dict(_stages(folder / "warm-up", 30, 60))
    for step in (60, 15):
        small, large = (dict(_stages(folder / f"{step}-{n}", n, step)) for n in (30, 300))
        yield from _compared(small, large, f"300 meters, {step} minutes")


def _stages(folder, meters, step):
    folder.mkdir()
    simulate_load(182, meters, step).to_parquet(source := folder / "fleet.parquet")
    dataset = Dataset(source=str(source), model=["loom"])
    config = Config(
        out=str(folder / "out"), private=str(folder / "private"), datasets={"fleet": dataset}
    )
    _, private = open_stores(config)
    data, cost = here(ingest, "fleet", dataset, config.private, hold_out=True)
    yield "pull and prepare", cost
    job = plan_jobs(data, dataset)["loom"]
    trained, cost = here(train, job, folder, lambda _: None)
    yield "train and sample loom", cost
    trained, cost = here(score_job, job, trained, private)
    yield "score", cost
    real = load_real(data, private)
    reference, cost = here(baseline, real)
    yield "score real data", cost
    release = assemble(data, {"loom": trained}, reference, config, Run.starting(datetime.now(UTC)))
    pages, cost = here(reports, release, real, private)
    yield "both reports", cost
    yield "publish", here(publish, release, pages, config)[1]


def models(folder):
    """Prices through `run` and `backtest`: an hourly year, and 2.5 years at 15 minutes."""
    names = [name for name, row in MODELS.items() if row.series]
    (folder / "wattloom.toml").write_text(f"model = {names}")
    found = []
    for days, step in ((365, 60), (913, 15)):
        simulate_prices(days, step).to_csv(folder / "prices.csv", index=False)
        run = measure(WATTLOOM, "run", "prices.csv", "--name", days, cwd=folder)
        backtest = measure(WATTLOOM, "backtest", "prices.csv", cwd=folder)
        trainers = {f"training {name}": run.trainers[name] for name in names}
        found.append({"run of all models": run, "backtest": backtest} | trainers)
    yield from _compared(*found, "15 minutes")
