"""`wattloom serve`, with its real server and UI, SeaweedFS, and a Dask cluster."""

import base64
import json
import re
import signal
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import pairwise
from types import SimpleNamespace

import httpx
import psutil
import pytest

from deployments.simulate import simulate_load, simulate_prices
from tasks.storage.store import open_store
from tests.servers import free_ports, fresh_location, prefect_api
from tests.support import Wattloom, alive, eventually

LOGIN = "ops:long-password"
CONFIG = """
out = "{location}/out"
private = "{location}/private"
scheduler = "{scheduler}"
cron = "* * * * * */8"
notify = "slack-webhook/ops"
[datasets.home]
source = "home.csv"
model = ["copula"]
stale_days = 3
[datasets.market]
source = "market.csv"
model = ["bootstrap"]
horizon = 7
"""


class Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.messages.append(self.rfile.read(int(self.headers["content-length"])).decode())
        self.send_response(200)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def served(stack, tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    location = fresh_location()
    (port,) = free_ports(1)
    simulate_load(100).to_csv(folder / "home.csv", index=False)
    simulate_prices(120).to_csv(folder / "market.csv", index=False)
    (folder / "tasks.py").write_text("raise SystemExit('the user\\'s own module was imported')")
    wattloom = Wattloom(folder, tmp_path_factory.mktemp("served-prefect"))
    wattloom.config(CONFIG.format(location=location, scheduler=stack.address))
    hook = HTTPServer(("127.0.0.1", 0), Hook)
    hook.messages = []
    threading.Thread(target=hook.serve_forever, daemon=True).start()
    process = wattloom.start(
        "serve",
        "--port",
        port,
        PREFECT_SERVER_API_AUTH_STRING=LOGIN,
        PREFECT_RUNNER_POLL_FREQUENCY="1",
    )
    try:
        assert f"http://127.0.0.1:{port}" in process.stdout.readline(), process.stderr.read()
        headers = {"Authorization": f"Basic {base64.b64encode(LOGIN.encode()).decode()}"}
        api = prefect_api(port, headers=headers)
        eventually(lambda: len(api.post("/deployments/filter").json()) == 4)
        kind = api.get("/block_types/slug/slack-webhook").json()["id"]
        (schema, *_) = api.post(
            "/block_schemas/filter", json={"block_schemas": {"block_type_id": {"any_": [kind]}}}
        ).json()
        data = {"url": f"json://127.0.0.1:{hook.server_port}/"}
        api.post(
            "/block_documents/",
            json={
                "name": "ops",
                "block_type_id": kind,
                "block_schema_id": schema["id"],
                "data": data,
            },
        ).raise_for_status()
        ids = {one["name"]: one["id"] for one in api.post("/deployments/filter").json()}
        yield SimpleNamespace(
            api=api,
            ids=ids,
            port=port,
            out=f"{location}/out",
            process=process,
            hook=hook,
            wattloom=wattloom,
        )
    finally:
        children = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(signal.SIGTERM)
        process.communicate(timeout=90)
        hook.shutdown()
        eventually(lambda: not any(map(alive, children)), seconds=30)


def runs(served, deployment, *states):
    wanted = {
        "deployments": {"id": {"any_": [served.ids[deployment]]}},
        "flow_runs": {"state": {"type": {"any_": states}}},
    }
    return served.api.post("/flow_runs/filter", json=wanted).json()


def start(served, deployment, **parameters):
    made = served.api.post(
        f"/deployments/{served.ids[deployment]}/create_flow_run", json={"parameters": parameters}
    )
    return made.raise_for_status().json()["id"]


def ended(served, run):
    def state():
        found = served.api.get(f"/flow_runs/{run}").json()["state"]
        return found["type"] in ("COMPLETED", "FAILED", "CRASHED", "CANCELLED") and found

    return eventually(state)


def summary(served, run):
    wanted = {"artifacts": {"flow_run_id": {"any_": [run]}, "key": {"any_": ["summary"]}}}
    (artifact,) = served.api.post("/artifacts/filter", json=wanted).json()
    return artifact["data"]


def test_the_schedule_publishes_and_nights_neither_overlap_nor_retrain(served, consumer):
    with consumer(served.out, "home") as latest:
        first = eventually(latest)
        eventually(
            lambda: any(
                "Unchanged" in summary(served, run["id"])
                for run in runs(served, "nightly", "COMPLETED")
            )
        )
        assert latest()["release"] == first["release"]
    nightly = served.api.get(f"/deployments/{served.ids['nightly']}").json()
    served.api.delete(
        f"/deployments/{nightly['id']}/schedules/{nightly['schedules'][0]['id']}"
    ).raise_for_status()
    nights = sorted(
        (run["start_time"], run["end_time"]) for run in runs(served, "nightly", "COMPLETED")
    )
    assert all(before[1] <= after[0] for before, after in pairwise(nights))
    assert runs(served, "nightly", "CANCELLED")
    assert any("home is stale" in message for message in served.hook.messages)
    assert "market-paths" in served.wattloom("status").stdout
    assert "hours old" in served.wattloom("status", "--max-age-hours", 0.0001, status=1).stderr


def test_the_api_wants_the_password(served):
    assert (
        httpx.post(
            f"http://127.0.0.1:{served.port}/api/deployments/filter", trust_env=False
        ).status_code
        == 401
    )


def test_the_form_starts_a_trial_whose_page_has_its_tasks_and_summary(served, browser, tmp_path):
    before = open_store(served.out).read("home/latest.json")
    page = browser.new_page(viewport={"width": 1300, "height": 1300})
    base = f"http://127.0.0.1:{served.port}"
    page.goto(base)
    page.get_by_placeholder(re.compile("admin:pass")).fill(LOGIN)
    page.keyboard.press("Enter")
    page.wait_for_url(lambda url: "login" not in url)
    page.goto(f"{base}/v2/deployments/deployment/{served.ids['ad-hoc']}/run")
    page.get_by_text("Which to run.").wait_for()
    page.screenshot(path=tmp_path / "form.png")
    page.get_by_role("button", name=re.compile("Select", re.IGNORECASE)).first.click()
    page.get_by_role("option", name="home").click()
    page.keyboard.press("Escape")
    page.get_by_label(re.compile("^seed", re.IGNORECASE)).fill("7")
    page.get_by_role("button", name="Submit").click()
    (run,) = eventually(lambda: runs(served, "ad-hoc", "RUNNING", "COMPLETED", "FAILED"))
    assert (run["parameters"]["datasets"], run["parameters"]["seed"]) == (["home"], 7)
    assert ended(served, run["id"])["type"] == "COMPLETED"
    page.goto(f"{base}/v2/runs/flow-run/{run['id']}?tab=Task+Runs")
    page.get_by_text("home × copula").first.wait_for()
    page.goto(f"{base}/v2/runs/flow-run/{run['id']}?tab=Artifacts")
    page.get_by_text("Leaderboard and report links").click()
    page.get_by_role("link", name="Open the report").wait_for()
    page.screenshot(path=tmp_path / "summary.png")
    assert open_store(served.out).read("home/latest.json") == before


def test_sampling_and_backtests_are_deployments_too(served):
    sampling = start(served, "sample", dataset="home", start="2031-05-01", days=3)
    testing = start(
        served,
        "backtest",
        dataset="market-paths",
        weeks=2,
    )
    assert [ended(served, run)["type"] for run in (sampling, testing)] == ["COMPLETED"] * 2
    assert len(open_store(served.out).keys("home/samples")) == 1
    assert "| bootstrap | backtested |" in summary(served, testing)
    assert "home.csv" not in json.dumps(served.api.post("/logs/filter").json())


def test_cancelling_stops_the_training(served, stack):
    run = start(served, "ad-hoc", datasets=["home"], models=["vanilla-gan"], epochs=1_000_000)
    (trainer,) = eventually(stack.trainers)
    served.api.post(
        f"/flow_runs/{run}/set_state", json={"state": {"type": "CANCELLING"}}
    ).raise_for_status()
    eventually(lambda: not alive(trainer), seconds=90)
    assert ended(served, run)["type"] == "CANCELLED"


def test_serving_beyond_loopback_needs_a_password(command):
    status, _, err = command("serve", "--host", "0.0.0.0")
    assert (status, "needs a password" in err) == (2, True)
