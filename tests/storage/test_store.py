import errno
import os
import random
import stat
import subprocess
import sys
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import boto3
import pytest

from schemas.errors import StoreError
from tasks.storage.s3 import PART_BYTES
from tasks.storage.store import Missing, open_store

ROOT = Path(__file__).parents[2]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX file modes")


@pytest.fixture
def store(location):
    return open_store(location)


def refusal(action, *arguments):
    """Return all that a log would show of the StoreError, which must be one sentence."""
    with pytest.raises(StoreError) as caught:
        action(*arguments)
    assert not isinstance(caught.value, Missing)
    assert "\n" not in str(caught.value) and ". " not in str(caught.value)
    return "".join(traceback.format_exception(caught.value.with_traceback(None)))


def bucket_and_prefix(location):
    return location.removeprefix("s3://").split("/", 1)


def test_reads_the_last_write(store, location):
    for data in (b"first", b"", b"last"):
        store.write("a/zürich 1+1.json", data)
        assert store.read("a/zürich 1+1.json") == data
    assert store.keys("") == ["a/zürich 1+1.json"]
    assert Path(store.link("a/b")) == Path(location, "a/b")


def test_absent_key(store, tmp_path):
    assert store.read_tagged("a/b") is None
    with pytest.raises(Missing, match="a/b"):
        store.read("a/b")
    with pytest.raises(Missing):
        store.download("a/b", tmp_path / "copy")
    assert not (tmp_path / "copy").exists()


def test_conditional_write_needs_the_current_tag(store):
    assert store.write_if("latest.json", b"1", None)
    assert not store.write_if("latest.json", b"2", None)
    _, tag = store.read_tagged("latest.json")
    assert store.write_if("latest.json", b"3", tag)
    assert not store.write_if("latest.json", b"4", tag)
    assert not store.write_if("absent.json", b"5", tag)
    assert store.read("latest.json") == b"3"
    assert store.keys("") == ["latest.json"]


def test_racing_conditional_writers_have_one_winner(store):
    writers = 3  # SeaweedFS makes each further loser wait seconds longer
    barrier = threading.Barrier(writers)

    def attempt(data, tag):
        barrier.wait()
        return store.write_if("latest.json", data, tag)

    assert store.read_tagged("latest.json") is None
    tag = None
    with ThreadPoolExecutor(writers) as pool:
        for lap in range(2):  # to create, then to replace
            offers = [f"{lap} {writer}".encode() for writer in range(writers)]
            won = list(pool.map(attempt, offers, [tag] * writers))
            data, tag = store.read_tagged("latest.json")
            assert won == [offer == data for offer in offers]
            assert sum(won) == 1


@pytest.mark.parametrize("size", [10, PART_BYTES + 1], ids=["one part", "two parts"])
def test_upload_and_download(store, tmp_path, size):
    data = random.Random(0).randbytes(size)
    (tmp_path / "source").write_bytes(data)
    store.upload("a/model.parquet", tmp_path / "source")
    store.download("a/model.parquet", tmp_path / "new" / "copy")
    assert [path.read_bytes() == data for path in (tmp_path / "new").iterdir()] == [True]


def test_upload_of_an_absent_file(store, tmp_path):
    assert "nothing.parquet" in refusal(store.upload, "a", tmp_path / "nothing.parquet")


def test_listing_and_deleting(store):
    assert store.keys("") == store.folders("") == []
    keys = ["a/1/x", "a/2/y", "a/latest.json", "ab/z", "index.html"]
    for key in reversed(keys):
        store.write(key, b".")
    assert store.keys("") == keys
    assert store.keys("a") == store.keys("a/") == keys[:3]
    assert store.folders("") == ["a", "ab"]
    assert store.folders("a") == ["1", "2"]
    store.delete([])
    store.delete(["a/1/x", "never/written"])
    assert store.keys("") == keys[1:]
    assert store.folders("a") == ["2"]


def test_keys_cannot_leave_the_root(store):
    for key in ["", "..", "../x", "a/../../x", "/x", "a//b", "..\\x", "C:x", "a\0", ".~lock"]:
        assert "not a name inside" in refusal(store.write, key, b".")
        assert "not a name inside" in refusal(store.read, key)
        assert "not a name inside" in refusal(store.delete, [key])
    assert "not a name inside" in refusal(store.keys, "../")


def test_check_leaves_nothing(store, location, tmp_path):
    store.check()
    if location.startswith("s3://"):
        bucket, prefix = bucket_and_prefix(location)
        listing = boto3.Session().client("s3").list_objects_v2(Bucket=bucket, Prefix=prefix + "/")
        assert "Contents" not in listing
    else:
        assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("address", ["gs://me:hunter2@bucket", "s3://me:hunter2@bucket", "s3://"])
def test_bad_address_is_refused_without_quoting_it(address):
    message = refusal(open_store, address)
    assert "s3://bucket/prefix" in message and "hunter2" not in message


@posix_only
def test_folder_modes(tmp_path):
    before = os.umask(0o022)
    try:
        (tmp_path / "old").mkdir()
        open_store(str(tmp_path / "public")).write("a/b", b".")
        for name in ("new", "old"):
            open_store(str(tmp_path / name), private=True).write("a/b", b".")
    finally:
        os.umask(before)
    modes = {"public": 0o755, "public/a": 0o755, "public/a/b": 0o644, "new": 0o700, "old": 0o700}
    assert {name: stat.S_IMODE((tmp_path / name).stat().st_mode) for name in modes} == modes


@posix_only
def test_shared_folder_cannot_be_private(tmp_path):
    tmp_path.chmod(0o1777)
    assert "shared by all users" in refusal(open_store(str(tmp_path), private=True).check)
    assert stat.S_IMODE(tmp_path.stat().st_mode) == 0o1777


@pytest.mark.parametrize(("code", "way_out"), [(errno.ENOSPC, "free"), (errno.EACCES, "grant")])
def test_failed_write_keeps_the_old_content(tmp_path, monkeypatch, code, way_out):
    def fail(_):
        raise OSError(code, os.strerror(code))

    store = open_store(str(tmp_path))
    store.write("a", b"old")
    monkeypatch.setattr(os, "fsync", fail)
    message = refusal(store.write, "a", b"new")
    assert store.location in message and f"; {way_out} " in message
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_file_in_place_of_the_folder(tmp_path):
    (tmp_path / "out").touch()
    assert "in the way" in refusal(open_store(str(tmp_path / "out")).check)


def test_writer_that_dies_holding_the_lock_blocks_nobody(tmp_path):
    script = (
        "import os, sys; from tasks.storage.store import open_store;"
        "os.fsync = lambda _: os._exit(9);"
        "open_store(sys.argv[1]).write_if('a/latest.json', b'dead', None)"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path], cwd=ROOT).returncode == 9
    store = open_store(str(tmp_path))
    assert store.keys("") == store.folders("") == []
    assert store.write_if("a/latest.json", b"alive", None)


def test_folder_does_not_load_boto(tmp_path):
    script = (
        "import sys; from tasks.storage.store import open_store;"
        "open_store(sys.argv[1]).check(); sys.exit('botocore' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path], cwd=ROOT).returncode == 0


def test_html_is_served_as_utf8(s3_location):
    open_store(s3_location).write("index.html", b"<p>")
    bucket, prefix = bucket_and_prefix(s3_location)
    head = boto3.Session().client("s3").head_object(Bucket=bucket, Key=f"{prefix}/index.html")
    assert head["ContentType"] == "text/html; charset=utf-8"


def test_no_such_bucket_is_neither_a_missing_key_nor_a_lost_race(s3_location):
    store = open_store("s3://no-such-bucket/out")
    for call in [(store.check,), (store.read, "a"), (store.write_if, "a", b".", '"tag"')]:
        message = refusal(*call)
        assert "s3://no-such-bucket/out" in message and "bucket does not exist" in message


def test_no_credentials(s3_location, monkeypatch):
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    assert "no complete credentials" in refusal(open_store(s3_location).check)


def test_unreachable_endpoint(unreachable_location):
    host = os.environ["AWS_ENDPOINT_URL"].removeprefix("http://")
    message = refusal(open_store(unreachable_location, endpoint=f"http://me:hunter2@{host}").check)
    assert unreachable_location in message and f"{host} does not answer" in message
    assert "hunter2" not in message


@pytest.mark.parametrize("variable", ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"])
def test_wrong_keys(seaweed_location, monkeypatch, variable):
    monkeypatch.setenv(variable, "hunter2")
    store = open_store(seaweed_location)
    for call in [(store.check,), (store.read, "a")]:
        message = refusal(*call)
        assert "rejected the credentials" in message and "hunter2" not in message


def test_read_only_keys(seaweed_location, use_read_only_keys):
    open_store(seaweed_location).write("a", b"kept")
    use_read_only_keys()
    store = open_store(seaweed_location)
    for call in [(store.check,), (store.write_if, "b", b".", None), (store.delete, ["a"])]:
        assert "access is denied" in refusal(*call)
    assert store.read("a") == b"kept"
