"""Every source keeps one contract. Whatever must stay out of logs has "smith" in its name."""

import logging
import os
import traceback
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
import sqlalchemy

from schemas.config import load_config
from schemas.errors import InputError, WattloomError
from schemas.settings import Dataset
from tasks.edge import discreet
from tasks.ingest import pull as pulling
from tasks.ingest.snapshot import Snapshot, load_snapshot, save_snapshot, snapshot_key
from tasks.ingest.sources import https, local, sql
from tasks.storage.store import open_store
from tests.source_servers import PASSWORD

QUERY = "SELECT stamp AS timestamp, load_kw FROM smith WHERE stamp NOT LIKE '% :smith %s'"


def rows(day, value):
    return [(f"2024-03-{day:02} {hour:02}:00:00", value) for hour in range(24)]


def csv(day, value):
    lines = [("timestamp", "load_kw"), *rows(day, value)]
    return "".join(f"{stamp},{cell}\n" for stamp, cell in lines).encode()


def write(path, content, modified=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    if modified:
        os.utime(path, (modified, modified))


class Files:
    """A source in a store, where each delivery is a new file or replaces the only one."""

    versioned = True

    def __init__(self, location, suffix="", only=None):
        self.store, self.only, self.count = open_store(location), only, 0
        self.keys = {"source": location + suffix}

    def deliver(self, day, value, whole=True):
        self.name = self.only or f"smith-{self.count}.csv"
        self.count += whole
        self.store.write(self.name, csv(day, value)[: None if whole else -9])

    def vanish(self):
        self.store.delete(self.store.keys(""))


class Web:
    versioned, name = True, "env:ADDRESS"

    def __init__(self, site, monkeypatch, validator="ETag"):
        self.site, site.validator, self.keys = site, validator, {"source": self.name}
        monkeypatch.setenv("ADDRESS", f"{site.address}/smith.csv?token={PASSWORD}")

    def deliver(self, day, value, whole=True):
        self.site.body, self.site.withheld = csv(day, value), 0 if whole else 24
        self.site.modified += 1

    def vanish(self):
        self.site.body = None


class Database:
    versioned, name = False, "env:ADDRESS"

    def __init__(self, address, monkeypatch):
        self.engine = sqlalchemy.create_engine(address, poolclass=sqlalchemy.NullPool)
        self.keys = {"source": self.name, "query": QUERY}
        monkeypatch.setenv("ADDRESS", address)

    def deliver(self, day, value, whole=True):
        table = pd.DataFrame(rows(day, value if whole else "smith"), columns=["stamp", "load_kw"])
        table.to_sql("smith", self.engine, index=False, if_exists="replace")

    def vanish(self):
        with self.engine.begin() as connection:
            connection.exec_driver_sql("DROP TABLE smith")


@pytest.fixture(
    params=["file", "folder", "glob", "s3", "s3 object", "etag", "date", "sqlite", "postgres"]
)
def source(request, tmp_path, monkeypatch):
    folder, fixture = str(tmp_path / "smith [1]"), request.getfixturevalue
    return {
        "file": lambda: Files(folder, "/smith[2].csv", "smith[2].csv"),
        "folder": lambda: Files(folder),
        "glob": lambda: Files(folder, "/smith-*.csv"),
        "s3": lambda: Files(fixture("s3_location") + "/smith"),
        "s3 object": lambda: Files(fixture("s3_location"), "/smith.csv", "smith.csv"),
        "etag": lambda: Web(fixture("site"), monkeypatch),
        "date": lambda: Web(fixture("site"), monkeypatch, "Last-Modified"),
        "sqlite": lambda: Database(f"sqlite:///{tmp_path}/smith.db", monkeypatch),
        "postgres": lambda: Database(fixture("postgres"), monkeypatch),
    }[request.param]()


@pytest.fixture
def private(tmp_path):
    return open_store(str(tmp_path / "private"))


@pytest.fixture
def pull(private):
    """Pull, and give the mean of each day of the month."""

    def run(source, **keys):
        table = pulling.pull("homes", Dataset(source=str(source), **keys), private).table
        return table.groupby(table["timestamp"].dt.day)["value"].mean().to_dict()

    return run


@pytest.fixture
def refusal(pull, private):
    """Pull in vain, check what a log would get, and give the terminal's line."""

    def run(source, **keys):
        with pytest.raises(WattloomError) as caught, discreet(private.location, "homes"):
            pull(source, **keys)
        logged = "".join(traceback.format_exception(caught.value, limit=0))
        assert not any(word in logged for word in ("smith", "127.0.0.1", PASSWORD, "unexpected"))
        line = f"{source}: {caught.value.private or caught.value}"
        assert PASSWORD not in line
        return line

    return run


def stored(private):
    files = Path(private.location).rglob("*.parquet")
    return {path: (path.read_bytes(), path.stat().st_ino) for path in files}


def test_the_contract(source, pull, refusal, private, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    caplog.set_level(logging.ERROR, "werkzeug")  # moto's side of each request
    reads, read = [], pulling._read
    monkeypatch.setattr(pulling, "_read", lambda one: reads.append(one) or read(one))

    source.deliver(1, 1.5)
    caplog.clear()
    assert pull(**source.keys) == {1: 1.5}
    before = stored(private)
    assert pull(**source.keys) == {1: 1.5}
    assert stored(private) == before
    assert len(reads) == (1 if source.versioned else 2)

    source.deliver(2, 2.5)
    assert pull(**source.keys) == {1: 1.5, 2: 2.5}
    assert len(reads) == (2 if source.versioned else 3)
    source.deliver(1, 3.5)
    assert pull(**source.keys) == {1: 3.5, 2: 2.5}

    before = stored(private)
    source.deliver(3, 4.5, whole=False)
    assert source.name in refusal(**source.keys)
    assert stored(private) == before
    source.deliver(3, 4.5)
    assert pull(**source.keys) == {1: 3.5, 2: 2.5, 3: 4.5}

    before = stored(private)
    source.vanish()
    refusal(**source.keys)
    source.deliver(4, 5.5)
    assert pull(**source.keys, keep_history=False) == {4: 5.5}
    assert stored(private) == before
    assert "smith" not in caplog.text
    assert PASSWORD not in caplog.text


@pytest.mark.parametrize("pattern", ["", "*", "**"])
def test_hidden_and_unfinished_files_are_ignored(tmp_path, pull, pattern):
    for name in (".a.csv", "a.csv.part", "a.TMP", "~$a.xlsx", ".git/a.csv"):
        write(tmp_path / "in" / name, b"junk")
    write(tmp_path / "in/a.csv", csv(1, 1))
    assert pull(tmp_path / "in" / pattern) == {1: 1}


def test_the_newest_file_wins_even_over_one_that_arrives_late(tmp_path, pull):
    write(tmp_path / "in/a.csv", csv(1, 1), modified=200)
    write(tmp_path / "in/b.csv", csv(1, 2), modified=200)
    assert pull(tmp_path / "in") == {1: 2}
    write(tmp_path / "in/c.csv", csv(1, 3), modified=100)
    assert pull(tmp_path / "in") == {1: 2}


def test_brackets_are_never_a_pattern(tmp_path, refusal):
    write(tmp_path / "smith1.csv", csv(1, 1))
    assert "No such file" in refusal(tmp_path / "smith[1].csv")


def test_a_file_that_grows_while_it_is_read_fails(tmp_path, refusal, monkeypatch):
    write(tmp_path / "in/smith.csv", csv(1, 1))
    monkeypatch.setattr(local, "read_readings", lambda path, _: write(path, csv(1, 1.25)))
    assert "smith.csv: the file changed" in refusal(tmp_path / "in")


def test_a_prefix_is_a_whole_folder(s3_location, pull):
    store = open_store(s3_location)
    for key in ("in-2/a.csv", "in/a.csv.part", "in/_SUCCESS"):
        store.write(key, b"junk")
    store.write("in/2024/a.csv", csv(1, 1))
    assert pull(f"{s3_location}/in") == {1: 1}


def test_a_missing_bucket_is_named_in_the_terminal_alone(s3_location, refusal):
    assert "the bucket does not exist" in refusal("s3://smith/in")


def test_https_follows_a_redirect_but_not_to_plain_http(site, pull, refusal):
    site.body, site.redirect = csv(1, 1), "/moved"
    assert pull(site.address) == pull(site.address) == {1: 1}
    assert site.statuses == [302, 200, 302, 304]
    site.redirect = site.address.replace("https", "http")
    assert "redirects" in refusal(site.address)
    assert "unencrypted" in refusal(site.redirect)


@pytest.mark.parametrize(
    ("limit", "words"), [("LARGEST_BYTES", "larger"), ("LONGEST_SECONDS", "takes over")]
)
def test_a_download_is_bounded(site, refusal, monkeypatch, limit, words):
    site.body = csv(1, 1)
    monkeypatch.setattr(https, limit, 0)
    assert words in refusal(site.address)


def test_an_unknown_certificate_is_refused(site, refusal, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")
    assert "not trusted" in refusal(site.address)


@pytest.mark.parametrize("source", ["sqlite", "postgres"], indirect=True)
def test_a_query_cannot_write(source, pull, refusal):
    source.deliver(1, 1.5)
    for query in ("DELETE FROM smith RETURNING *", "COMMIT; DROP TABLE smith; COMMIT"):
        assert "the query failed" in refusal(source.name, query=query)
    assert pull(**source.keys) == {1: 1.5}


def test_postgres_types_are_read_across_batches(postgres, pull, refusal, monkeypatch):
    monkeypatch.setattr(sql, "BATCH_ROWS", 5)
    monkeypatch.setenv("ADDRESS", postgres)
    query = """
        SELECT md5('a')::uuid AS meter_id, CASE WHEN n > 6 THEN 1.125 END AS load_kw,
               timestamptz '2024-03-01 00:00Z' + n * interval '1 hour' AS timestamp
        FROM generate_series(0, 23) n;
    """
    assert pull("env:ADDRESS", query=query) == {1: 1.125}
    monkeypatch.setenv("ADDRESS", postgres.replace(PASSWORD, "smith"))
    assert "cannot connect" in refusal("env:ADDRESS", query=query)


def test_mistaken_sources_are_explained(tmp_path, refusal, monkeypatch):
    monkeypatch.delenv("ADDRESS", raising=False)
    database = f"sqlite:///{tmp_path}/smith.db"
    assert "not set" in refusal("env:ADDRESS")
    assert "needs a query" in refusal(database)
    assert "needs a database" in refusal("smith.csv", query=QUERY)
    assert "no known database" in refusal("smith:///a", query=QUERY)
    assert "does not exist" in refusal(database, query=QUERY)
    assert not (tmp_path / "smith.db").exists()


def configured(folder, source):
    (folder / "wattloom.toml").write_text(f"[datasets.a]\nsource = '{source}'")
    return load_config(folder / "wattloom.toml").datasets["a"].source


@pytest.mark.parametrize(
    "address",
    [
        "postgresql://me:{}@host/db",
        "postgresql://me:a/{}@host/db",
        "postgresql://host/db?password={}",
        "mssql+pyodbc:///?odbc_connect=UID%3Dme%3BPWD%3D{}",
        "https://{}@host/a.csv",
        "https://host/a.csv?a=1&access_token={}",
    ],
)
def test_a_secret_in_the_config_is_refused(tmp_path, address):
    with pytest.raises(InputError, match="env:NAME") as caught:
        configured(tmp_path, address.format(PASSWORD))
    assert PASSWORD not in str(caught.value)


def test_only_paths_start_at_the_folder_of_the_config(tmp_path):
    for source in ("env:ADDRESS", "postgresql://me@host:5432/db", "https://host:8443/a@b.csv"):
        assert configured(tmp_path, source) == source
    assert configured(tmp_path, "sqlite:///a.db") == f"sqlite:///{tmp_path}/a.db"


def test_a_snapshot_is_found_from_any_folder_and_keeps_every_column(tmp_path, private, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "a.csv", csv(1, 1))
    dataset = Dataset(source="a.csv")
    key = snapshot_key("homes", dataset)
    assert key == snapshot_key("homes", Dataset(source=str(tmp_path / "a.csv")))
    readings = pulling.pull("homes", dataset, private)
    snapshot = Snapshot(replace(readings, table=readings.table.assign(flag=True)), {})
    save_snapshot(private, key, snapshot)
    assert load_snapshot(private, key).same_as(snapshot)
