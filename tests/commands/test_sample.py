import pandas as pd
import pytest

from deployments.simulate import simulate_load
from tests.support import release_in_process


@pytest.fixture(scope="module")
def private(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fleet")
    table = simulate_load(28, meters=40)
    number = table["meter_id"].cat.codes
    table["tariff"] = (number % 2).map({0: "flat", 1: "night"}).mask(number == 3, "Mr Rare's own")
    release = release_in_process(table, folder, "homes", model=["loom"], attribute="Tariff")
    assert set(release.manifest.attribute.meters) == {"flat", "night"}
    return folder / ".wattloom"


@pytest.fixture
def sample(command, private, tmp_path):
    def sample(*arguments):
        status, _, err = command(
            "sample", "homes", "--private", private, "--to", "more.parquet", *arguments
        )
        return err if status else pd.read_parquet(tmp_path / "more.parquet")

    return sample


def test_any_number_of_meters_come_in_the_real_mix_or_as_chosen(sample):
    table = sample("--meters", 300, "--days", 2)
    assert list(table) == ["scenario", "meter_id", "tariff", "timestamp", "load_kw"]
    assert table["meter_id"].nunique() == 300
    assert (table["tariff"] == "night").mean() == pytest.approx(0.5, abs=0.1)
    assert set(sample("--attribute", "night", "--days", 1)["tariff"]) == {"night"}
    assert "the values of tariff are" in sample("--attribute", "green")


def test_only_an_earlier_sample_is_replaced(sample, tmp_path):
    simulate_load(2).to_parquet(real := tmp_path / "more.parquet")
    before = real.read_bytes()
    assert "is not synthetic data" in sample("--days", 1)
    assert real.read_bytes() == before


def test_a_release_is_not_replaced(command, private):
    (file,) = private.parent.glob("synthetic/homes/*/loom.parquet")
    assert "lies in a release" in command("sample", "homes", "--private", private, "--to", file)[2]


def test_months_that_the_model_never_saw_are_named(command, private):
    arguments = "sample homes --to a.csv --start 2030-01-30 --days 4 --private"
    assert "has seen no day of February," in command(*arguments.split(), private)[1]


def test_a_scenario_is_the_same_however_many_are_asked_for(sample):
    few, many = (sample("--scenarios", count, "--meters", 3, "--days", 5) for count in (10, 1000))
    assert list(few.query("scenario == 7")["load_kw"]) == list(
        many.query("scenario == 7")["load_kw"]
    )
