"""Commands that end before any flow starts."""

import json
import subprocess
import sys
from importlib.metadata import version

import pytest

from deployments.commands.run import choose_datasets
from deployments.simulate import simulate_load, simulate_prices
from schemas.config import Config, load_config
from schemas.settings import Modelling, Reading


@pytest.fixture
def meter(tmp_path):
    simulate_load(60).to_csv(tmp_path / "meter.csv", index=False)
    return "meter.csv"


def refusal(result):
    status, out, err = result
    assert (status, out, err.count("\n")) == (2, "", 1), err
    return err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("absent.csv", "absent.csv: no such file"),
        ("empty.csv", "empty.csv: the file is empty"),
        ("meter.csv --model gpt", 'unknown model "gpt"; the models are'),
        ("meter.csv --epochs 0", "epochs: Input should be greater"),
        ("meter.csv --timezone Mars", "unknown time zone"),
        ("meter.csv --name ../up", "a dataset's name"),
        ("meter.csv --out shared --private shared/secret", "overlap"),
        ("meter.csv --out . --private ../secret", "holds the real data"),
        ("meter.csv --model loom copula", "repeat a flag"),
        ("", "nothing to run"),
    ],
)
def test_run_refuses_with_one_message(command, meter, tmp_path, arguments, cause):
    (tmp_path / "empty.csv").touch()
    assert cause in refusal(command("run", *arguments.split()))


def test_an_unreachable_bucket_is_refused(command, meter, unreachable_location):
    assert unreachable_location in refusal(command("run", meter, "--out", unreachable_location))


def test_a_forbidden_bucket_is_refused(command, meter, seaweed_location, use_read_only_keys):
    use_read_only_keys()
    assert seaweed_location in refusal(command("run", meter, "--out", seaweed_location))


def test_unknown_keys_are_named_and_their_values_are_not(command, tmp_path):
    (tmp_path / "wattloom.toml").write_text(
        'unit = "W"\npassword = "hunter2"\n[datasets.a]\nsource = "a"\nepoch = 3'
    )
    message = refusal(command("run"))
    assert "password: unknown key" in message
    assert "datasets.a.epoch: unknown key; did you mean epochs?" in message
    assert "unit: it belongs in a dataset's table" in message
    assert "hunter2" not in message


def test_flags_win_over_a_datasets_keys_and_those_over_defaults(tmp_path):
    path = tmp_path / "wattloom.toml"
    path.write_text(
        'seed = 1\nepochs = 1\nscenarios = 1\n[datasets.a]\nsource = "a.csv"\nseed = 2\nepochs = 2'
    )
    dataset = load_config(path).resolved(Modelling(seed=0)).datasets["a"]
    assert (dataset.seed, dataset.epochs, dataset.scenarios) == (0, 2, 1)
    assert dataset.source == str(tmp_path / "a.csv")


def test_init_writes_a_valid_config_and_never_overwrites_one(command):
    assert command("init")[0] == 0
    assert load_config(None).datasets
    assert "exists" in refusal(command("init"))


def test_only_a_file_that_holds_prices_gives_its_name(tmp_path, meter):
    simulate_prices(3).to_csv(tmp_path / "market.csv", index=False)
    market, home = (
        choose_datasets(Config(), tmp_path / file, None, Reading()).datasets
        for file in ("market.csv", meter)
    )
    assert list(market) == ["market"]
    assert "meter" not in "".join(home)


@pytest.mark.parametrize("header", ["KWH/hh (per half hour)", "Consumption", "load_kw", "1.8.0"])
def test_meter_readings_are_not_taken_for_prices(command, tmp_path, header):
    simulate_load(60).rename(columns={"load_kw": header}).to_csv(tmp_path / "a.csv", index=False)
    assert "--kind is price, but" in refusal(command("run", "a.csv", "--kind", "price"))


@pytest.mark.parametrize(
    "header", ["Consumption (kWh),Price", "MPAN,Price", "Note,Usage (kWh) @ 28p/kWh"]
)
def test_a_meter_export_with_prices_gets_a_question(command, tmp_path, header):
    rows = "".join(f"2024-01-01 {hour:02}:00,{hour % 5}.5,0.{hour}\n" for hour in range(24))
    (tmp_path / "a.csv").write_text(f"timestamp,{header}\n{rows}")
    assert "could hold load or prices" in refusal(command("run", "a.csv"))


@pytest.mark.parametrize(
    ("header", "unit"), [("value", "VND/kWh"), ("eur_per_mwh", ""), ("Cent pro kWh", "")]
)
def test_prices_in_any_unit_are_read(command, tmp_path, header, unit):
    simulate_prices(3).rename(columns={"price": header}).to_csv(tmp_path / "a.csv", index=False)
    options = ["--kind", "price", *(["--unit", unit] if unit else [])]
    assert json.loads(command("check", "a.csv", "--json", *options)[1])["readings"] == 72


@pytest.mark.parametrize("labels", [["solar", "consumer"], ["W", "E"]])
def test_a_tidy_files_other_columns_change_nothing(command, tmp_path, labels):
    fleet = simulate_load(3, meters=2)
    fleet.assign(group=fleet["meter_id"].cat.rename_categories(labels)).to_csv(tmp_path / "a.csv")
    found = json.loads(command("check", "a.csv", "--json")[1])
    assert found["total_kwh"] == pytest.approx(fleet["load_kw"].sum())


def test_check_saves_over_no_file(command, meter):
    assert "exists" in refusal(command("check", meter, "--save", meter))


def test_the_version_is_the_packages(command):
    assert command("--version")[1].strip() == version("wattloom")


def test_check_prints_what_it_understood(command, meter):
    found = json.loads(command("check", meter, "--json")[1])
    assert found["first"] == "2024-01-01T00:00:00+01:00"
    assert (found["step_minutes"], found["series"], found["readings"]) == (60, 1, 1440)
    assert found["total_kwh"] == pytest.approx(simulate_load(60)["load_kw"].sum())
    assert "60 usable days" in command("check", meter)[1]


@pytest.mark.parametrize("arguments", [["--help"], ["check", "meter.csv"]])
def test_quick_commands_import_neither_tensorflow_nor_prefect(meter, tmp_path, arguments):
    program = (
        f"import sys; from deployments.cli import main; assert main({arguments}) == 0;"
        "assert not {'tensorflow', 'prefect'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], cwd=tmp_path).returncode == 0


def test_check_agrees_with_run_that_an_idle_series_is_not_enough(command, tmp_path):
    home = simulate_load(100)
    home.loc[6 * 24 :, "load_kw"] = 0.0
    home.to_csv(tmp_path / "idle.csv", index=False)
    assert json.loads(command("check", "idle.csv", "--json")[1])["enough_to_train"] is False
    assert "fewer than 25 days have values that change" in command("check", "idle.csv")[1]
