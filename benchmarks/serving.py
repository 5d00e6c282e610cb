"""Nights under `wattloom serve`, and reading their release from a bucket."""

import io
import json
import os
import subprocess
import time
from contextlib import contextmanager

import pandas as pd
import psutil

from benchmarks.support import WATTLOOM, Cost, Line, here, resident_gb
from deployments.simulate import simulate_load
from tasks.storage.store import open_store
from tests.servers import ADMIN, BUCKET, create_bucket, free_ports, prefect_api

NIGHTS = 30
CONFIG = f'out = "s3://{BUCKET}/out"\ncron = "0 0 29 2 *"\n[datasets.home]\nsource = "home.csv"'


@contextmanager
def bucket():
    import logging

    from moto.server import ThreadedMotoServer

    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
    server.start()
    create_bucket(endpoint := f"http://127.0.0.1:{server.get_host_and_port()[1]}")
    os.environ.update(
        AWS_ENDPOINT_URL=endpoint, AWS_ACCESS_KEY_ID=ADMIN[0], AWS_SECRET_ACCESS_KEY=ADMIN[1]
    )
    try:
        yield
    finally:
        server.stop()


def night(api, deployment, serve):
    """Its CPU time is that of the processes that `serve` started for it."""
    before, started = serve.cpu_times(), time.perf_counter()
    made = api.post(f"/deployments/{deployment}/create_flow_run", json={"parameters": {}})
    assert made.is_success, made.text
    run = made.json()["id"]
    while (state := api.get(f"/flow_runs/{run}").json()["state_type"]) != "COMPLETED" or len(
        serve.children()
    ) > 1:
        assert state not in ("FAILED", "CRASHED", "CANCELLED"), state
        time.sleep(0.2)
    after = serve.cpu_times()
    return Cost(
        time.perf_counter() - started,
        sum(after[2:4]) - sum(before[2:4]),
        resident_gb(serve),
    )


def served(folder):
    simulate_load(1440).to_csv(folder / "home.csv", index=False)
    (folder / "wattloom.toml").write_text(CONFIG)
    (port,) = free_ports(1)
    with bucket():
        environment = os.environ | {"PREFECT_RUNNER_POLL_FREQUENCY": "1"}
        serve = psutil.Popen(
            [WATTLOOM, "serve", "--port", str(port)],
            cwd=folder,
            env=environment,
            stdout=subprocess.PIPE,
        )
        try:
            serve.stdout.readline()
            api = prefect_api(port)
            while (found := api.get("/deployments/name/wattloom-nightly/nightly")).is_error:
                time.sleep(0.2)
            full, *quiet = (night(api, found.json()["id"], serve) for _ in range(NIGHTS))
        finally:
            serve.terminate()
            serve.wait()
        last = quiet[-1]
        yield Line("a served night, default models", full, 1, "itself")
        yield Line("a night with nothing new", last, last.cpu / full.cpu, "a full one's CPU", 0.05)
        growth = last.memory_gb / quiet[3].memory_gb
        yield Line(f"memory after {NIGHTS} nights", last, growth, "after five", 1.05)
        yield reading(folder)


def reading(folder):
    store = open_store(f"s3://{BUCKET}/out")
    key = f"home/{json.loads(store.read('home/latest.json'))['synthetic']}"
    store.download(key, local := folder / "local.parquet")
    pd.read_parquet(local)  # warms up
    _, cost = here(lambda: pd.read_parquet(io.BytesIO(store.read(key))))
    _, disk = here(pd.read_parquet, local)
    return Line("reading a release from the bucket", cost, cost.wall / disk.wall, "from disk")
