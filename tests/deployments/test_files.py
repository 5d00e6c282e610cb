"""What the container files, prefect.yaml and the example configs promise."""

import json
import os
import re
import subprocess
from pathlib import Path

import boto3
import pytest
import yaml

from deployments.commands import provision
from deployments.deployed import deployments
from deployments.environment import NO_TELEMETRY
from schemas.config import Config, load_config
from schemas.errors import InputError
from tests.servers import CONSUMER_ACTIONS
from tests.support import ROOT, manual

EXAMPLES = ROOT / "deployments/examples"
COMPOSE = yaml.safe_load((ROOT / "deployments/compose.yaml").read_text())
SERVICES = COMPOSE["services"]
IDENTITIES = json.loads(COMPOSE["configs"]["identities"]["content"])["identities"]
DEPLOYMENTS = deployments()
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
        assert SERVICES[name]["image"].startswith("wattloom:")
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


def test_the_manuals_docker_commands_find_their_targets_files_and_variables(tmp_path):
    """No Docker daemon is at hand, so a shell function records what it would be asked."""
    blocks = [block for block in manual("sh", "docs/containers.md") if "docker" in block]
    script = 'docker() { echo "$@"; }\n' + "".join(blocks)
    environment = os.environ | {"HOME": str(tmp_path)}
    calls = subprocess.check_output(["bash", "-ec", script], cwd=ROOT, env=environment, text=True)
    assert all(map(stage, re.findall(r"--target (\S+)", calls)))
    variables, compose = map(Path, re.search(r"--env-file (\S+) --file (\S+)", calls).groups())
    given = dict(line.split("=") for line in variables.read_text().split())
    assert set(given) == set(re.findall(r"\$\{(\w+):\?", (ROOT / compose).read_text()))
    assert variables.stat().st_mode & 0o077 == 0
    assert load_config(Path(given["WATTLOOM_SITE"], "wattloom.toml")).datasets


@pytest.mark.parametrize("name", ["utility", "trading-desk"])
def test_examples_load_and_suit_the_compose_buckets(name, s3_location):
    config = load_config(EXAMPLES / f"{name}.toml").resolved()
    assert len(config.datasets) == 2
    buckets = SERVICES["provision"]["command"][-2:]
    provision.create_buckets(config, *buckets)
    listed = boto3.Session().client("s3").list_buckets()["Buckets"]
    assert set(buckets) <= {bucket["Name"] for bucket in listed}


@pytest.mark.parametrize("private", ["s3://synthetic/private", "s3://private-too", ".wattloom"])
def test_a_private_store_outside_its_bucket_is_refused(private, s3_location):
    config = Config(out="s3://synthetic/out", private=private)
    with pytest.raises(InputError, match="private: must be"):
        provision.create_buckets(config, "synthetic", "private")
