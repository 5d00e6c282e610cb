"""Runs on a Dask cluster with both stores on SeaweedFS, and what they survive."""

import pytest

from deployments.simulate import simulate_load
from flows.cluster import worker_options
from schemas.settings import Compute
from tasks.storage.store import open_store
from tests.servers import fresh_location
from tests.support import alive, eventually


@pytest.fixture
def site(wattloom, stack):
    simulate_load(100).to_csv(wattloom.folder / "home.csv", index=False)
    wattloom.location = location = fresh_location()
    wattloom.config(
        f'out = "{location}/out"\nprivate = "{location}/private"\nscheduler = "{stack.address}"\n'
        '[datasets.home]\nsource = "home.csv"\nmodel = ["copula", "vanilla-gan"]\nepochs = 2000'
    )
    return wattloom


def test_a_killed_flow_and_a_killed_worker_cost_no_finished_job(site, stack, consumer):
    private = open_store(f"{site.location}/private")
    with consumer(f"{site.location}/out", "home") as latest:
        flow = site.start("run")
        assert flow.stderr.readline() == "finished home × copula\n"
        (trainer,) = eventually(stack.trainers)
        flow.kill()
        flow.communicate()
        eventually(lambda: not alive(trainer), seconds=30)
        (record,) = (key for key in private.keys("home/jobs") if key.endswith("job.json"))
        finished = private.read_tagged(record)

        flow = site.start("run")
        (trainer,) = eventually(stack.trainers)
        trainer.parent().kill()
        out, err = flow.communicate(timeout=200)
        assert flow.returncode == 0, out + err
        assert not alive(trainer)
        assert private.read_tagged(record) == finished
        assert latest()["models"]["vanilla-gan"]["device"] == "CPU"


def test_of_two_runs_at_once_the_newer_stays_the_latest(site, consumer):
    with consumer(f"{site.location}/out", "home") as latest:
        flows = [site.start("run", "--model", "copula", "--seed", seed) for seed in (1, 2)]
        outputs = [flow.communicate(timeout=200) for flow in flows]
        assert [flow.returncode for flow in flows] == [0, 0], outputs
        _, newer = open_store(f"{site.location}/out").folders("home")
        assert latest()["release"] == newer


def test_a_job_that_no_worker_can_take_fails_with_a_message(site):
    assert (
        "no worker with a GPU resource"
        in site("run", "--gpu", "--wait-seconds", 1, status=1).stderr
    )


def test_a_job_is_stopped_at_its_time_limit(site, stack):
    arguments = ["--model", "vanilla-gan", "--epochs", 1_000_000, "--job-minutes", 0.01]
    assert "time limit" in site("run", *arguments, status=1).stderr
    assert not stack.trainers()


def test_a_cluster_needs_both_stores_on_s3(command, tmp_path):
    (tmp_path / "home.csv").write_text("timestamp,load_kw")
    assert (
        "must be on S3"
        in command("run", "home.csv", "--kind", "load", "--scheduler", "tcp://127.0.0.1:1")[2]
    )


def test_each_gpu_gets_one_pinned_worker():
    workers = worker_options(Compute(), 9, ["0", "1"])
    assert workers == [
        {"resources": {"GPU": 1}, "env": {"CUDA_VISIBLE_DEVICES": gpu}} for gpu in "01"
    ]
