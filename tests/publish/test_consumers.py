"""The examples of docs/reading-releases.md, run on SeaweedFS with a consumer's keys."""

import json
import re
from pathlib import Path

import boto3
import pandas as pd
import pytest
from botocore.exceptions import ClientError

from deployments.simulate import simulate_load
from tests.servers import BUCKET, CONSUMER, CONSUMER_ACTIONS, PUBLIC_BUCKET, create_bucket, point_at
from tests.support import ROOT, release_in_process

PAGE = (ROOT / "docs/reading-releases.md").read_text(encoding="utf-8")
PRIVATE_KEY = "consumers/readings"


def block(heading, language):
    return re.search(rf"^## {heading}.*?^```{language}\n(.*?)^```", PAGE, re.S | re.M)[1]


def run_example(heading):
    exec(block(heading, "python"), names := {})
    return names


@pytest.fixture(scope="module")
def admin(seaweed_endpoint):
    with pytest.MonkeyPatch.context() as monkeypatch:
        point_at(monkeypatch, seaweed_endpoint)
        return boto3.Session().client("s3")


@pytest.fixture(scope="module")
def published(admin, seaweed_endpoint, tmp_path_factory):
    """The best model's file, of a release that has been copied to the public bucket."""
    folder = tmp_path_factory.mktemp("release")
    release_in_process(simulate_load(meters=1, days=120), folder, "households", gate="off")
    out = folder / "synthetic"
    create_bucket(seaweed_endpoint, PUBLIC_BUCKET)
    for file in filter(Path.is_file, out.rglob("*")):
        key = file.relative_to(out).as_posix()
        admin.put_object(Bucket=PUBLIC_BUCKET, Key=key, Body=file.read_bytes())
    admin.put_object(Bucket=BUCKET, Key=PRIVATE_KEY, Body=b"real")
    manifest = json.loads((out / "households/latest.json").read_text(encoding="utf-8"))
    return out / "households" / manifest["synthetic"]


@pytest.fixture(autouse=True)
def as_consumer(published, seaweed_endpoint, monkeypatch, tmp_path):
    point_at(monkeypatch, seaweed_endpoint, CONSUMER)
    monkeypatch.chdir(tmp_path)


def test_the_documented_identity_is_the_tested_one():
    assert json.loads(block("Read-only access", "json"))["actions"] == CONSUMER_ACTIONS


def test_pandas(published):
    pd.testing.assert_frame_equal(run_example("pandas")["frame"], pd.read_parquet(published))


def test_duckdb(published):
    peaks = pd.read_parquet(published).groupby("scenario")["load_kw"].max()
    assert run_example("DuckDB")["peaks"] == list(peaks.items())


def test_boto3(published):
    run_example("boto3")
    assert Path("households.parquet").read_bytes() == published.read_bytes()


def test_boto3_notices_a_damaged_file(published, admin):
    where = {"Bucket": PUBLIC_BUCKET, "Key": "/".join(published.parts[-3:])}
    admin.put_object(**where, Body=published.read_bytes()[:-1])
    try:
        with pytest.raises(ValueError, match="does not match its hash"):
            run_example("boto3")
    finally:
        admin.put_object(**where, Body=published.read_bytes())
    assert not Path("households.parquet").exists()


@pytest.mark.parametrize(
    ("request_name", "where"),
    [
        ("get_object", {"Bucket": BUCKET, "Key": PRIVATE_KEY}),
        ("list_objects_v2", {"Bucket": BUCKET}),
        ("put_object", {"Bucket": PUBLIC_BUCKET, "Key": "households/latest.json"}),
        ("delete_object", {"Bucket": PUBLIC_BUCKET, "Key": "households/latest.json"}),
    ],
)
def test_a_consumer_can_only_read_the_public_bucket(request_name, where):
    with pytest.raises(ClientError, match="AccessDenied"):
        getattr(boto3.Session().client("s3"), request_name)(**where)
