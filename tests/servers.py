"""Fixtures that start S3 servers on loopback. Each xdist worker starts its own, on demand."""

import json
import os
import shutil
import socket
import subprocess
import time
import uuid
from contextlib import ExitStack, closing

import boto3
import httpx
import pytest
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

os.environ["AWS_EC2_METADATA_DISABLED"] = "true"

BUCKET = "wattloom"
ADMIN = ("admin-key", "admin-secret")
READER = ("reader-key", "reader-secret")
PUBLIC_BUCKET = "synthetic"
CONSUMER = ("consumer-key", "consumer-secret")
CONSUMER_ACTIONS = [f"Read:{PUBLIC_BUCKET}", f"List:{PUBLIC_BUCKET}"]
START_SECONDS = 90


def free_ports(count):
    # All are held at once, so that they differ.
    with ExitStack() as stack:
        held = [stack.enter_context(socket.socket()) for _ in range(count)]
        for one in held:
            one.bind(("127.0.0.1", 0))
        return [one.getsockname()[1] for one in held]


def point_at(monkeypatch, endpoint, keys=ADMIN):
    """Replace all AWS settings, so that no test can reach a developer's own account."""
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    for name, value in {
        "AWS_ENDPOINT_URL": endpoint,
        "AWS_ACCESS_KEY_ID": keys[0],
        "AWS_SECRET_ACCESS_KEY": keys[1],
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "AWS_EC2_METADATA_DISABLED": "true",
        "no_proxy": "127.0.0.1,localhost",
    }.items():
        monkeypatch.setenv(name, value)


def create_bucket(endpoint, bucket=BUCKET):
    with pytest.MonkeyPatch.context() as monkeypatch:
        point_at(monkeypatch, endpoint)
        config = Config(retries={"total_max_attempts": 1})
        with closing(boto3.Session().client("s3", config=config)) as client:
            client.create_bucket(Bucket=bucket)


def fresh_location():
    return f"s3://{BUCKET}/{uuid.uuid4().hex}"


@pytest.fixture(scope="session")
def moto_endpoint():
    from moto.server import ThreadedMotoServer

    server = ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
    server.start()
    try:
        endpoint = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
        create_bucket(endpoint)
        yield endpoint
    finally:
        server.stop()


@pytest.fixture(scope="session")
def seaweed_endpoint(tmp_path_factory):
    weed = shutil.which("weed")
    if weed is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("SeaweedFS (weed) is not on PATH")
    folder = tmp_path_factory.mktemp("seaweed")
    identities = [
        {"name": key, "credentials": [{"accessKey": key, "secretKey": secret}], "actions": actions}
        for (key, secret), actions in [
            (ADMIN, ["Admin", "Read", "Write", "List"]),
            (READER, ["Read", "List"]),
            (CONSUMER, CONSUMER_ACTIONS),
        ]
    ]
    (folder / "s3.json").write_text(json.dumps({"identities": identities}))
    parts = ("master", "volume", "filer", "s3")
    flags = [f"{part}.{port}" for part in parts for port in ("port", "port.grpc")]
    ports = dict(zip(flags, free_ports(len(flags)), strict=True))
    command = [
        weed,
        "server",
        f"-dir={folder}",
        "-ip=127.0.0.1",
        "-ip.bind=127.0.0.1",
        "-master.peers=none",
        "-master.telemetry=false",
        "-master.volumeSizeLimitMB=64",
        "-volume.max=0",
        "-filer.localSocket=filer.sock",
        "-s3",
        "-s3.config=s3.json",
        "-s3.localSocket=s3.sock",
        "-s3.port.iceberg=0",
        *(f"-{flag}={port}" for flag, port in ports.items()),
    ]
    endpoint = f"http://127.0.0.1:{ports['s3.port']}"
    log = folder / "weed.log"
    with log.open("wb") as output:
        server = subprocess.Popen(command, cwd=folder, stdout=output, stderr=subprocess.STDOUT)
    try:
        deadline = time.monotonic() + START_SECONDS
        while True:
            try:
                create_bucket(endpoint)
                break
            except (BotoCoreError, ClientError) as error:
                if server.poll() is not None or time.monotonic() > deadline:
                    pytest.fail(f"SeaweedFS did not start: {error}\n{log.read_text()[-2000:]}")
                time.sleep(0.3)
        yield endpoint
    finally:
        server.kill()  # an orderly stop takes 12 s, to save data that nobody wants
        server.wait()


@pytest.fixture
def s3_location(moto_endpoint, monkeypatch):
    """An empty s3://bucket/prefix on moto, with the environment set to reach it."""
    point_at(monkeypatch, moto_endpoint)
    return fresh_location()


@pytest.fixture
def seaweed_location(seaweed_endpoint, monkeypatch):
    """The same on SeaweedFS, which unlike moto checks keys and digests."""
    point_at(monkeypatch, seaweed_endpoint)
    return fresh_location()


@pytest.fixture
def use_read_only_keys(seaweed_location, seaweed_endpoint, monkeypatch):
    """A function after which newly opened stores may read SeaweedFS but not write to it."""
    return lambda: point_at(monkeypatch, seaweed_endpoint, READER)


@pytest.fixture
def unreachable_location(monkeypatch):
    """A bucket whose endpoint refuses connections."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))  # bound but not listening, so nothing else can answer
        point_at(monkeypatch, f"http://127.0.0.1:{reserved.getsockname()[1]}")
        yield fresh_location()


@pytest.fixture(params=["folder", "moto", "seaweed"])
def location(request, tmp_path):
    """An empty location of each kind."""
    if request.param == "folder":
        return str(tmp_path / "store")
    return request.getfixturevalue("s3_location" if request.param == "moto" else "seaweed_location")


class Patient(httpx.HTTPTransport):
    """Prefect answers 503 while its SQLite file is busy, and its own clients then try again."""

    def handle_request(self, request):
        for _ in range(50):
            if (response := super().handle_request(request)).status_code != 503:
                break
            response.close()
            time.sleep(0.3)
        return response


def prefect_api(port, **options):
    return httpx.Client(
        base_url=f"http://127.0.0.1:{port}/api",
        transport=Patient(),
        timeout=60,
        trust_env=False,
        **options,
    )
