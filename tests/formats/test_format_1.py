"""What format 1 stored must open in every later version. Never remake the files in 1/.

They come from simulated data: a fleet with loom, a GAN and the copula, price paths, and a snapshot.
"""

import hashlib
import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from schemas.errors import FormatError
from schemas.settings import Dataset
from tasks.ingest.snapshot import load_snapshot, snapshot_key
from tasks.storage.history import latest_manifest
from tasks.storage.store import open_store


@pytest.fixture
def stores(tmp_path):
    for name, store in (("public", "synthetic"), ("private", ".wattloom")):
        shutil.copytree(Path(__file__).with_name("1") / name, tmp_path / store)
    return open_store(str(tmp_path / "synthetic")), open_store(str(tmp_path / ".wattloom"))


@pytest.mark.parametrize(
    ("dataset", "model"),
    [
        ("fleet", "loom"),
        ("fleet", "conv1d-gan"),
        ("fleet", "copula"),
        ("market-paths", "loom"),
        ("market-paths", "bootstrap"),
    ],
)
def test_a_release_opens_and_its_saved_model_draws_the_same_data(
    stores, command, tmp_path, dataset, model
):
    manifest, _ = latest_manifest(stores[0], dataset)
    path = tmp_path / "synthetic" / dataset / manifest.models[model].synthetic
    assert hashlib.sha256(path.read_bytes()).hexdigest() == manifest.models[model].sha256
    status, _, err = command(
        "sample",
        dataset,
        "--model",
        model,
        "--scenarios",
        manifest.scenarios,
        "--to",
        "again.parquet",
    )
    assert status == 0, err
    then = pd.read_parquet(path)
    now = pd.read_parquet(tmp_path / "again.parquet")
    pd.testing.assert_frame_equal(then.iloc[:, :-1], now.iloc[:, :-1])
    # Another processor may round otherwise, and a series then takes another turn.
    assert np.isclose(then.iloc[:, -1], now.iloc[:, -1], rtol=0.02, atol=0.002).mean() > 0.9


def test_a_snapshot_is_found_and_opens(stores):
    readings = load_snapshot(
        stores[1], snapshot_key("market", Dataset(source="epias:mcp"))
    ).readings
    assert (len(readings.table), readings.timezone, readings.columns.kind) == (
        48,
        "Europe/Istanbul",
        "price",
    )


def test_a_newer_format_is_refused(stores):
    manifest = json.loads(stores[0].read("fleet/latest.json"))
    stores[0].write("fleet/latest.json", json.dumps(manifest | {"format_version": 2}).encode())
    with pytest.raises(FormatError, match=r"has storage format 2.*upgrade Wattloom"):
        latest_manifest(stores[0], "fleet")
