"""The manual's commands, run in order in one folder, on simulated files with the manual's names."""

import re
import shlex
import tomllib

import pytest

from deployments.simulate import simulate_load, simulate_prices
from schemas.config import Config
from tests.support import ROOT, Wattloom, manual

FIRST = ["README.md", "docs/getting-started.md"]
PAGES = list(dict.fromkeys(FIRST + sorted(f"docs/{page.name}" for page in ROOT.glob("docs/*.md"))))
# Enough to show that a command works.
BRIEFLY = {"run": "--epochs 3", "backtest": "--epochs 1", "reproduce": "--epochs 1 --model copula"}
WITH_SERVERS = ("wattloom serve", "wattloom provision")  # tests/deployments runs these
LINES = [line.partition(" #")[0] for block in manual("sh", *PAGES) for line in block.splitlines()]
COMMANDS = [
    line
    for line in dict.fromkeys(LINES)
    if line.startswith("wattloom ") and not line.startswith(WITH_SERVERS)
]


@pytest.fixture(scope="module")
def user(tmp_path_factory, prefect_home):
    folder = tmp_path_factory.mktemp("manual")
    fleet = simulate_load(28, meters=40)
    year = simulate_load(400, timezone=None)
    third = year["timestamp"].dt.day_of_year % 3
    tables = {
        **dict.fromkeys(["meter.csv", "export.csv"], simulate_load(90)),
        "train.csv": year[third == 0],
        "unseen.csv": year[third == 1],
        "homes.csv": fleet.assign(
            tariff=(fleet["meter_id"].cat.codes % 2).map({0: "flat", 1: "night"})
        ),
        "prices.csv": simulate_prices(330, start="2024-09-01"),
    }
    for name, table in tables.items():
        table.to_csv(folder / name, index=False)
    year[third == 2].to_parquet(folder / "synthetic.parquet")
    return Wattloom(folder, prefect_home)


@pytest.mark.parametrize("line", COMMANDS)
def test_a_command_of_the_manual_succeeds(user, line):
    arguments = shlex.split(line)[1:]
    if arguments == ["status"]:
        user.config("")  # the starter's dataset has not been run
    assert user(*arguments, *BRIEFLY.get(arguments[0], "").split()).stdout


@pytest.mark.parametrize("block", manual("toml", *PAGES))
def test_a_config_of_the_manual_is_valid(block):
    assert Config.parse(tomllib.loads(block)).datasets


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!http)([^)#]+)", (ROOT / page).read_text(encoding="utf-8")):
        assert ((ROOT / page).parent / target).exists(), target
