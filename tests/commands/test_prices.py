import json

import pandas as pd
import pytest

from deployments.simulate import simulate_load, simulate_prices
from schemas.errors import InputError
from tests.support import release_in_process

PRICES = simulate_prices(140)


@pytest.fixture
def market(wattloom):
    PRICES.to_csv(wattloom.folder / "market.csv", index=False)
    return wattloom


def test_a_horizon_run_publishes_paths_from_the_end_of_the_data(market, command):
    arguments = "run market.csv --horizon 10 --cap 150 --epochs 3"
    arguments += " --model loom --model bootstrap --model copula"
    assert "copula was left out" in market(*arguments.split()).stderr
    manifest = market.latest("market-paths")
    folder = market.folder / "synthetic" / "market-paths"
    models = manifest["models"]
    assert (manifest["horizon_days"], models["copula"]["status"]) == (10, "skipped")
    assert manifest["best"] == min(
        ["loom", "bootstrap"], key=lambda name: models[name]["scores"]["crps"]
    )
    table = pd.read_parquet(folder / models["loom"]["synthetic"])
    assert table["timestamp"].min() == PRICES["timestamp"].max() + pd.Timedelta(hours=1)
    assert (len(table), table["price"].max()) == (1000 * 240, 150)
    page = (folder / manifest["report"]).read_text(encoding="utf-8")
    for part in (
        "Fan chart",
        "expected shortfall",
        "Peak less off-peak",
        "Spikes in a path",
        "At the cap",
    ):
        assert part in page
    assert (
        command("sample", "market", "--model", "loom", "--scenarios", 3, "--to", "more.parquet")[0]
        == 0
    )
    pd.testing.assert_frame_equal(pd.read_parquet(market.folder / "more.parquet"), table[:720])
    assert (
        "these paths start on"
        in command("sample", "market-paths", "--start", "2030-01-01", "--to", "a.csv")[2]
    )


def test_backtest_prints_json_with_the_bootstrap(market):
    arguments = "backtest market.csv --start 2024-04-01 --weeks 3 --model loom --epochs 2 --json"
    found = json.loads(market(*arguments.split()).stdout)
    assert set(found) == {"loom", "bootstrap"}
    assert found["loom"]["crps"] > 0
    assert 0 < found["bootstrap"]["coverage_90"] <= 1 >= found["loom"]["weekly_coverage_90"]


def test_reproduce_prints_both_tables_and_draws_the_plots(market):
    arguments = "reproduce price market.csv --model lsgan --epochs 2 --plots plots.html"
    out = market(*arguments.split()).stdout
    assert f"{PRICES['price'].mean():.3f}" in out
    assert "184.09" in out
    assert "96 hours" in (market.folder / "plots.html").read_text(encoding="utf-8")


def test_the_backtest_of_a_short_history_takes_the_weeks_that_fit(tmp_path):
    release = release_in_process(simulate_prices(64), tmp_path, model=["bootstrap"], horizon=7)
    assert release.manifest.models["bootstrap"].scores["weeks"] == 3


def test_load_has_no_paths(tmp_path):
    with pytest.raises(InputError, match="prices only"):
        release_in_process(simulate_load(140), tmp_path, horizon=7)
