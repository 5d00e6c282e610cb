"""The command line and its stages. Each group yields (name, cost, ratio, limit, baseline)."""

import json
import math
import sys
from datetime import UTC, datetime
from pathlib import Path

import pyarrow as pa
import pyarrow.csv

from benchmarks.support import WATTLOOM, Cost, here, measure, seconds_to_write
from deployments.simulate import simulate_load, simulate_prices
from gan.table import MODELS


def best(*command, times=5):
    return min((measure(*command) for _ in range(times)), key=lambda cost: cost.wall)


def start(folder):
    cost = best(WATTLOOM, "--help")
    pandas = best(sys.executable, "-c", "import pandas")
    yield "--help", cost, cost.wall / pandas.wall, 1, "importing pandas"
    simulate_load(1440).to_csv(folder / "home.csv", index=False)
    for warm in range(2):
        trivial = measure(sys.executable, Path(__file__).with_name("trivial_flow.py"))
        cost = measure(WATTLOOM, "run", "home.csv", "--model", "loom", "--seed", warm, cwd=folder)
    yield "run, four years of one home, loom", cost, cost.wall / trivial.wall, 4, "a trivial flow"


def check(folder):
    for meters in (143, 1427):
        table = pa.Table.from_pandas(simulate_load(365, meters, 30, timezone=None))
        table = table.set_column(0, "timestamp", table["timestamp"].cast(pa.timestamp("s")))
        pyarrow.csv.write_csv(table, path := folder / "fleet.csv")
        arrow = min(here(pyarrow.csv.read_csv, path)[1].wall for _ in range(3))
        cost = best(WATTLOOM, "check", path, times=3)
        yield (
            f"check, {len(table) / 1e6:.1f} million rows",
            cost,
            cost.wall / arrow,
            meters > 1000 and 4,
            "pyarrow reading it",
        )


def sample(folder):
    simulate_load(56, 60).to_parquet(folder / "fleet.parquet")
    simulate_prices(200).to_csv(folder / "prices.csv", index=False)
    (folder / "wattloom.toml").write_text(
        'model = ["loom"]\n[datasets.fleet]\nsource = "fleet.parquet"\n'
        '[datasets.prices]\nsource = "prices.csv"\nhorizon = 28'
    )
    measure(WATTLOOM, "run", cwd=folder)
    orders = {
        "a million meter-days": "fleet --meters 2740 --days 365",
        "three million meter-days": "fleet --meters 8220 --days 365",
        "10,000 paths of 28 days": "prices-paths --scenarios 10000",
    }
    for name, order in orders.items():
        cost = measure(WATTLOOM, "sample", *order.split(), "--to", "drawn.parquet", cwd=folder)
        yield (
            f"sample, {name}",
            cost,
            cost.wall / seconds_to_write(folder / "drawn.parquet"),
            10,
            "pyarrow writing it",
        )


def stages(folder):
    """Each stage in this process, for the usual size and for ten times that."""
    for step in (60, 15):
        small, large = (
            dict(_stages(folder / f"{step}-{meters}", meters, step)) for meters in (30, 300)
        )
        for name, cost in large.items():
            yield (
                f"{name}, 300 meters, {step} minutes",
                cost,
                cost.cpu / small[name].cpu,
                10,
                "a tenth of the meters",
            )


def _stages(folder, meters, step):
    from schemas.config import Config
    from schemas.records import Run
    from schemas.settings import Dataset
    from tasks.evaluate.stored import score_job
    from tasks.ingest.dataset import ingest
    from tasks.publish.release import make_release
    from tasks.publish.stores import open_stores
    from tasks.train.child import train
    from tasks.train.plan import plan_jobs

    folder.mkdir()
    simulate_load(182, meters, step).to_parquet(source := folder / "fleet.parquet")
    dataset = Dataset(source=str(source), model=["loom"])
    config = Config(
        out=str(folder / "out"), private=str(folder / "private"), datasets={"fleet": dataset}
    )
    data, cost = here(ingest, "fleet", dataset, config.private, hold_out=True)
    yield "pull and prepare", cost
    job = plan_jobs(data, dataset)["loom"]
    trained, cost = here(train, job, folder, lambda _: None)
    yield "train and sample loom", cost
    trained, cost = here(score_job, job, trained, open_stores(config)[1])
    yield "score", cost
    yield (
        "report and publish",
        here(make_release, data, {"loom": trained}, config, Run.starting(datetime.now(UTC)))[1],
    )


def models(folder):
    """Every model through one `run`, and the backtest, on a year and on ten times the values."""
    names = [name for name, row in MODELS.items() if row.series]
    (folder / "wattloom.toml").write_text(f"model = {names}")
    found = []
    for days, step in ((365, 60), (913, 15)):
        simulate_prices(days, step).to_csv(folder / "prices.csv", index=False)
        costs = {
            "all models in one run": measure(
                WATTLOOM, "run", "prices.csv", "--name", days, cwd=folder
            )
        }
        costs["backtest"] = measure(WATTLOOM, "backtest", "prices.csv", cwd=folder)
        for name, result in json.loads((folder / f"synthetic/{days}/latest.json").read_text())[
            "models"
        ].items():
            costs[f"training {name}"] = Cost(max(result["train_seconds"], 0.01), math.nan, math.nan)
        found.append(costs)
    for name, cost in found[1].items():
        yield (
            f"{name}, 15 minutes",
            cost,
            cost.wall / found[0][name].wall,
            10,
            "a tenth of the values",
        )


def workers(folder):
    simulate_load(365).to_csv(folder / "home.csv", index=False)
    datasets = "".join(f'[datasets.{n}]\nsource = "home.csv"\nseed = {n}\n' for n in range(8))
    (folder / "wattloom.toml").write_text(f'model = ["dense-wgan-gp"]\n{datasets}')
    one, two = (
        measure(
            WATTLOOM,
            "run",
            "--workers",
            n,
            "--out",
            f"out{n}",
            "--private",
            f"private{n}",
            cwd=folder,
        )
        for n in (1, 2)
    )
    yield "eight jobs on two workers", two, two.wall / one.wall, round(1 / 1.7, 2), "one worker"


def huge(folder):
    script = (
        "import deployments.simulate as s; s.simulate_load(365, 5000, 30).to_parquet('all.parquet')"
    )
    measure(sys.executable, "-c", script, cwd=folder)
    cost = measure(WATTLOOM, "run", "all.parquet", "--name", "fleet", cwd=folder)
    assert json.loads((folder / "synthetic/fleet/latest.json").read_text())["meters"] == 5000
    yield "run, 5,000 meters, a year, 30 minutes", cost, cost.memory_gb / 12, 1, "12 GB"
