"""Whole commands, each against what a simpler program takes."""

import json
import shutil
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from benchmarks.support import WATTLOOM, Line, best, here, measure
from deployments.simulate import simulate_load, simulate_prices

PANDAS = (sys.executable, "-c", "import pandas")


def start(folder, home=None):
    """`home` is a file of one site's readings, to take the place of a simulated one."""
    cost, pandas = best(WATTLOOM, "--help", times=5), best(*PANDAS, times=5)
    yield Line("--help", cost, cost.wall / pandas.wall, "importing pandas", 1)
    if home:
        shutil.copy(home, folder / "home.csv")
    else:
        simulate_load(1440).to_csv(folder / "home.csv", index=False)
    cost = best(WATTLOOM, "check", "home.csv", cwd=folder)
    yield Line("check, one home", cost, cost.wall / pandas.wall, "importing pandas")
    for seed in range(2):  # the second is warm
        trivial = measure(sys.executable, Path(__file__).with_name("trivial_flow.py"))
        run = f"run home.csv --name home --kind load --model loom --seed {seed}"
        cost = measure(WATTLOOM, *run.split(), cwd=folder)
    yield Line("run, one home, loom", cost, cost.wall / trivial.wall, "a trivial flow", 4)
    cost = best(WATTLOOM, "sample", "home", "--days", 365, "--to", "year.parquet", cwd=folder)
    yield Line("sample, a year of it", cost, cost.wall / pandas.wall, "importing pandas")


def check(folder):
    for meters, limit in ((143, None), (1427, 4)):
        table = pa.Table.from_pandas(simulate_load(365, meters, 30, timezone=None))
        table = table.set_column(0, "timestamp", table["timestamp"].cast(pa.timestamp("s")))
        pyarrow.csv.write_csv(table, path := folder / "fleet.csv")
        arrow = min(here(pyarrow.csv.read_csv, path)[1].wall for _ in range(3))
        cost = best(WATTLOOM, "check", path)
        name = f"check, {len(table) / 1e6:.1f} million rows"
        yield Line(name, cost, cost.wall / arrow, "pyarrow reading them", limit)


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
        cost = best(WATTLOOM, "sample", *order.split(), "--to", "drawn.parquet", cwd=folder)
        table = pyarrow.parquet.read_table(folder / "drawn.parquet")
        arrow = min(
            here(pyarrow.parquet.write_table, table, folder / "again.parquet")[1].wall
            for _ in range(3)
        )
        yield Line(f"sample, {name}", cost, cost.wall / arrow, "pyarrow writing them", 10)


def workers(folder):
    simulate_load(365).to_csv(folder / "home.csv", index=False)
    datasets = "".join(f'[datasets.{n}]\nsource = "home.csv"\nseed = {n}\n' for n in range(8))
    (folder / "wattloom.toml").write_text(f'model = ["dense-wgan-gp"]\n{datasets}')
    runs = (f"run --workers {n} --out out{n} --private private{n}" for n in (1, 2))
    one, two = (measure(WATTLOOM, *run.split(), cwd=folder) for run in runs)
    yield Line("eight jobs on two workers", two, two.wall / one.wall, "one worker", 0.59)


def huge(folder):
    script = (
        "import deployments.simulate as s; s.simulate_load(365, 5000, 30).to_parquet('all.parquet')"
    )
    measure(sys.executable, "-c", script, cwd=folder)
    cost = measure(WATTLOOM, "run", "all.parquet", "--name", "fleet", cwd=folder)
    assert json.loads((folder / "synthetic/fleet/latest.json").read_text())["meters"] == 5000
    yield Line("run, 5,000 meters, a year, 30 minutes", cost, cost.memory_gb / 12, "12 GB", 1)
