"""The manual's work pool, on a Prefect server of the test's own."""

import re
from contextlib import suppress

import httpx

from deployments.environment import NO_TELEMETRY
from deployments.simulate import simulate_load
from tests.servers import free_ports, prefect_api
from tests.support import eventually, kill_tree, manual, shell


def test_a_provisioned_worker_runs_a_night(wattloom, tmp_path):
    simulate_load(100).to_csv(tmp_path / "home.csv", index=False)
    wattloom.config('cron = "0 0 29 2 *"\n[datasets.home]\nsource = "home.csv"\nmodel = ["copula"]')
    (port,) = free_ports(1)
    (block,) = [block for block in manual("sh", "docs/containers.md") if "--pool" in block]
    block = re.sub(r"https://\S+", f"http://127.0.0.1:{port}/api", block)
    block = block.replace("/etc/wattloom", str(tmp_path))
    settings = NO_TELEMETRY | {
        "PREFECT_HOME": str(tmp_path / "prefect"),
        "PREFECT_WORKER_QUERY_SECONDS": "1",
    }
    api = prefect_api(port)

    def found(path):
        assert all(one.poll() is None for one in started), (tmp_path / "shell.log").read_text()
        with suppress(httpx.TransportError):
            return (answer := api.get(path)).is_success and answer.json()

    started = [shell(f"prefect server start --no-ui --port {port}", tmp_path, **settings)]
    try:
        eventually(lambda: found("/health"))
        started.append(shell(block, tmp_path, **settings))
        nightly = eventually(lambda: found("/deployments/name/wattloom-nightly/nightly"))
        assert nightly["schedules"][0]["schedule"]["cron"] == "0 0 29 2 *"
        run = api.post(f"/deployments/{nightly['id']}/create_flow_run", json={}).json()["id"]
        eventually(lambda: found(f"/flow_runs/{run}")["end_time"])
        assert found(f"/flow_runs/{run}")["state_type"] == "COMPLETED"
        assert len(api.post("/deployments/filter").json()) == 4
    finally:
        for process in started:
            kill_tree(process)
    assert wattloom.latest("home")["best"] == "copula"
