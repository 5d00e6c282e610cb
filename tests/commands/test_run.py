"""The main job, through the command."""

import hashlib
import io
import json
import signal
import sys

import pandas as pd
import psutil
import pytest

from deployments.simulate import simulate_load
from tasks.storage.store import open_store
from tests.support import Wattloom, alive, eventually

HOME = simulate_load(200, start="2024-02-01")
FLEET = simulate_load(28, meters=40, step_minutes=30, timezone=None)
SECRET = "hunter2-hunter2"
CONFIG = """
epochs = 3
model = ["conv1d-gan", "copula"]
[datasets.home]
source = "home.csv"
[datasets."<script> {fleet}"]
source = "fleet.parquet"
model = ["copula"]
[datasets.short]
source = "short.csv"
[datasets.wide]
source = "wide.csv"
"""


@pytest.fixture(scope="module")
def night(tmp_path_factory, prefect_home):
    """One run of several datasets, one of them too short."""
    folder = tmp_path_factory.mktemp("night")
    HOME.to_csv(folder / "home.csv", index=False)
    HOME[:240].to_csv(folder / "short.csv", index=False)
    (folder / "wide.csv").write_text("timestamp,simulated-01,simulated-02\n2024-01-01 00:00,1,2")
    FLEET.to_parquet(folder / "fleet.parquet")
    (folder / "wattloom.toml").write_text(CONFIG)
    wattloom = Wattloom(folder, prefect_home)
    wattloom.result = wattloom("run", status=2, AWS_SECRET_ACCESS_KEY=SECRET)
    return wattloom


def published(wattloom, dataset, model="copula"):
    entry = wattloom.latest(dataset)["models"][model]
    path = wattloom.folder / "synthetic" / dataset / entry["synthetic"]
    assert hashlib.sha256(path.read_bytes()).hexdigest() == entry["sha256"]
    return pd.read_parquet(path)


def test_a_release_has_the_inputs_span_step_and_zone(night):
    table = published(night, "home")
    assert list(table) == ["scenario", "timestamp", "load_kw"]
    assert list(table["scenario"].unique()) == list(range(10))
    pd.testing.assert_series_equal(table["timestamp"][: len(HOME)], HOME["timestamp"])
    assert table["load_kw"].mean() == pytest.approx(HOME["load_kw"].mean(), rel=0.1)


def test_a_fleet_gets_as_many_invented_meters(night):
    table = published(night, "<script> {fleet}")
    assert list(table) == ["scenario", "meter_id", "timestamp", "load_kw"]
    assert (len(table), table["meter_id"].nunique()) == (len(FLEET), 40)
    assert not set(table["meter_id"]) & set(FLEET["meter_id"])


def test_a_bad_dataset_gives_one_message_and_libraries_say_nothing(night):
    line, other = (
        line for line in night.result.stderr.splitlines() if not line.startswith("finished")
    )
    assert line.startswith("short failed: short.csv: too short")
    assert "simulated-01" in other
    assert not (night.folder / "synthetic" / "short").exists()


def test_no_meter_id_or_source_path_reaches_the_public_store_or_prefect(night):
    files = [*(night.folder / "synthetic").rglob("*.*"), *night.prefect_home.glob("prefect.db*")]
    everything = b"".join(path.read_bytes() for path in files)
    assert b"usable days" in (night.prefect_home / "prefect.db").read_bytes() + b"".join(
        path.read_bytes() for path in night.prefect_home.glob("*-wal")
    )
    for private in (
        "simulated-0",
        "fleet.parquet",
        "home.csv",
        "short.csv",
        SECRET,
    ):
        assert private.encode() not in everything


def test_a_saved_model_samples_what_was_published(night):
    night("sample", "home", "--model", "copula", "--scenarios", 2, "--to", "again.parquet")
    again = pd.read_parquet(night.folder / "again.parquet")
    pd.testing.assert_frame_equal(again, published(night, "home")[: 2 * len(HOME)])


def test_sample_gives_the_dates_asked_for(night):
    night("sample", "home", "--start", "2030-10-27", "--days", 1, "--seed", 5, "--to", "day.csv")
    stamps = pd.read_csv(night.folder / "day.csv")["timestamp"]
    assert (len(stamps), stamps.iloc[-1]) == (25, "2030-10-27 23:00:00+01:00")


def test_the_same_seed_publishes_the_same_bytes_to_a_bucket(night, s3_location):
    night(
        "run",
        "--name",
        "home",
        "--out",
        f"{s3_location}/out",
        "--private",
        f"{s3_location}/private",
    )
    store = open_store(f"{s3_location}/out")
    manifest = json.loads(store.read("home/latest.json"))
    for model, entry in night.latest("home")["models"].items():
        assert manifest["models"][model].get("sha256") == entry.get("sha256")
    assert len(
        pd.read_parquet(io.BytesIO(store.read(f"home/{manifest['synthetic']}")))
    ) == 10 * len(HOME)


def start_endless_training(wattloom):
    """Return the command's process and its trainer of vanilla-gan."""
    HOME.to_csv(wattloom.folder / "home.csv", index=False)
    arguments = "run home.csv --name home --model vanilla-gan --model copula --epochs 1000000"
    arguments += " --workers 2"
    process = wattloom.start(*arguments.split())
    assert process.stderr.readline() == "finished home × copula\n"

    def trainers():
        children = psutil.Process(process.pid).children(recursive=True)
        return [child for child in children if "tasks.train.child" in child.cmdline()]

    return process, eventually(trainers)[0]


def test_a_killed_job_fails_alone(wattloom):
    process, trainer = start_endless_training(wattloom)
    trainer.kill()
    _, err = process.communicate(timeout=120)
    assert process.returncode == 1
    assert "home × vanilla-gan failed: the trainer crashed or was killed" in err
    models = wattloom.latest("home")["models"]
    assert (models["copula"]["status"], models["vanilla-gan"]["status"]) == ("published", "failed")
    assert "synthetic" not in models["vanilla-gan"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_stopping_the_command_leaves_no_process_and_no_release(wattloom, stop):
    process, _ = start_endless_training(wattloom)
    children = psutil.Process(process.pid).children(recursive=True)
    for one in [process, *children] if stop == signal.SIGINT else [process]:
        if "deployments.server" not in psutil.Process(one.pid).cmdline():  # has its own session
            one.send_signal(stop)
    _, err = process.communicate(timeout=120)
    assert "Traceback" not in err
    eventually(lambda: not any(map(alive, children)), seconds=30)
    assert not (wattloom.folder / "synthetic" / "home" / "latest.json").exists()


def test_reproduce_prints_table_7_and_stores_nothing(wattloom):
    HOME.to_csv(wattloom.folder / "home.csv", index=False)
    out = wattloom("reproduce", "load", "home.csv", "--model", "conv1d-gan", "--epochs", 2).stdout
    assert "0.051–0.116" in out
    assert "Pig Farm" in out
    assert [path.name for path in wattloom.folder.iterdir()] == ["home.csv"]


def test_the_grid_search_fans_out_and_ranks_its_settings(wattloom):
    HOME.to_csv(wattloom.folder / "home.csv", index=False)
    # Two of the 108 points show that the settings reach the jobs.
    (script := wattloom.folder / "two_points.py").write_text(
        "from deployments.cli import main\nfrom tasks.evaluate.load_tables import GRID\n"
        "del GRID[1:-1]\nif __name__ == '__main__':\n    raise SystemExit(main())"
    )
    wattloom.program = sys.executable
    out = wattloom(script, "reproduce", "load", "home.csv", "--grid", "--epochs", 2).stdout
    rows = [row for line in out.splitlines() if len(row := line.split()) == 10 and row[0].isdigit()]
    assert sorted(row[:4] for row in rows) == [["32", "128", "10", "10"], ["8", "32", "3", "1"]]
    assert float(rows[0][4]) < float(rows[1][4])
