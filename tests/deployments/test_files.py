"""What the container files, prefect.yaml and the example configs promise."""

import json
import os
import re
import subprocess
import sys

import boto3
import pytest
import yaml

from deployments import provision
from deployments.environment import NO_TELEMETRY
from schemas.errors import InputError
from schemas.settings import CONFIG_VARIABLE, Config, load_config
from tests.servers import CONSUMER_ACTIONS
from tests.support import ROOT

EXAMPLES = ROOT / "deployments/examples"
COMPOSE = yaml.safe_load((ROOT / "deployments/compose.yaml").read_text())
SERVICES = COMPOSE["services"]
IDENTITIES = json.loads(COMPOSE["configs"]["identities"]["content"])["identities"]
DEPLOYMENTS = yaml.safe_load(provision.PREFECT_FILE.read_text())["deployments"]
DOCKERFILE = (ROOT / "Dockerfile").read_text()


def stage(name):
    """The instructions of a Dockerfile's stage, after those of the stages that it extends."""
    found = re.search(rf"^FROM (\S+) AS {name}\n(.*?)(?=^FROM|\Z)", DOCKERFILE, re.S | re.M)
    return stage(found[1]) + found[2] if found else ""


def test_only_the_ui_and_s3_are_published_and_on_loopback():
    ports = [port for service in SERVICES.values() for port in service.get("ports", [])]
    assert ports == [f"${{WATTLOOM_BIND:-127.0.0.1}}:{port}:{port}" for port in (4200, 8333)]
    assert "-ip.bind=127.0.0.1" in SERVICES["seaweedfs"]["command"]


def test_no_password_has_a_default():
    secrets = [keys["secretKey"] for one in IDENTITIES for keys in one["credentials"]] + [
        value
        for service in SERVICES.values()
        for name, value in service.get("environment", {}).items()
        if re.search("PASSWORD|SECRET|AUTH", name)
    ]
    assert all(re.fullmatch(r"(admin:)?\$\{\w+:\?\}", secret) for secret in secrets)
    assert "PREFECT_SERVER_API_AUTH_STRING" in SERVICES["prefect"]["environment"]


def test_the_reader_has_the_public_bucket_alone():
    actions = {one["name"]: one["actions"] for one in IDENTITIES if one["name"] != "admin"}
    assert actions == {"reader": CONSUMER_ACTIONS}


def test_nothing_reports_home_or_installs():
    for name in ("prefect", "provision", "worker"):
        assert NO_TELEMETRY.items() <= SERVICES[name]["environment"].items()
    assert all(f"{name}={value}" in stage("runtime") for name, value in NO_TELEMETRY.items())
    assert "-master.telemetry=false" in SERVICES["seaweedfs"]["command"]
    assert "--install-policy never" in " ".join(SERVICES["worker"]["entrypoint"])


@pytest.mark.parametrize("target", ["cpu", "gpu"])
def test_images_come_from_the_lock_and_do_not_run_as_root(target):
    assert int(re.findall(r"^USER (\S+)", stage(target), re.M)[-1]) > 0
    assert f"--from=build-{target}" in stage(target)
    first, last = re.findall(r"uv sync .*", stage(f"build-{target}"))
    for install in (first, last):
        assert "--locked" in install and "--extra postgres" in install
        assert ("--extra gpu" in install) == (target == "gpu")


def test_nights_do_not_overlap():
    (nightly,) = [one for one in DEPLOYMENTS if "schedules" in one]
    limit = nightly["concurrency_limit"]
    assert (limit["limit"], limit["collision_strategy"]) == (1, "CANCEL_NEW")
    assert {one["work_pool"]["name"] for one in DEPLOYMENTS} == {provision.POOL}


def test_entrypoints_are_flows(tmp_path):
    # In a process of its own, because the module reads its config once, on import.
    check = (
        "import pkgutil, sys, prefect\n"
        "assert all(isinstance(pkgutil.resolve_name(one), prefect.Flow) for one in sys.argv[1:])"
    )
    settings = {CONFIG_VARIABLE: str(EXAMPLES / "utility.toml"), "PREFECT_HOME": str(tmp_path)}
    subprocess.run(
        [sys.executable, "-c", check, *(one["entrypoint"] for one in DEPLOYMENTS)],
        env=os.environ | NO_TELEMETRY | settings,
        check=True,
    )


@pytest.mark.parametrize("name", ["utility", "trading-desk"])
def test_examples_load_and_suit_the_compose_buckets(name, s3_location):
    config = load_config(EXAMPLES / f"{name}.toml").resolved()
    assert len(config.datasets) == 2
    buckets = SERVICES["provision"]["entrypoint"][-2:]
    provision.create_buckets(config, *buckets)
    listed = boto3.Session().client("s3").list_buckets()["Buckets"]
    assert set(buckets) <= {bucket["Name"] for bucket in listed}


@pytest.mark.parametrize("private", ["s3://synthetic/private", "s3://private-too", ".wattloom"])
def test_a_private_store_outside_its_bucket_is_refused(private, s3_location):
    config = Config(out="s3://synthetic/out", private=private)
    with pytest.raises(InputError, match="private: must be"):
        provision.create_buckets(config, "synthetic", "private")
