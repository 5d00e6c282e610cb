"""A release is whole or absent, whichever write fails."""

import errno
import itertools
import os
from datetime import UTC, date, datetime

import pytest

from deployments.simulate import simulate_load
from schemas.config import Config
from schemas.errors import StoreError
from schemas.records import Outcome, Run
from schemas.settings import Dataset
from tasks.publish import release as releasing
from tasks.report.alerts import alerts
from tasks.report.pages import Reports
from tasks.report.summary import summary
from tasks.storage.folder import FolderStore
from tasks.storage.history import newest_release
from tasks.storage.pair import open_stores
from tests.deployments.conftest import whole_release
from tests.support import release_in_process


@pytest.fixture
def again(tmp_path, monkeypatch):
    """After a first release, a function that releases its jobs once more, without the charts."""
    first = release_in_process(simulate_load(60), tmp_path)
    monkeypatch.setattr(releasing, "reports", lambda *_: Reports("public", "private"))
    monkeypatch.setattr(releasing, "baseline", lambda _: first.manifest.real)
    config = Config(
        out=str(tmp_path / "synthetic"),
        private=first.data.private,
        datasets={"home": Dataset(source="")},
    )

    def again(**settings):
        run = Run.starting(datetime.now(UTC))
        return releasing.make_release(
            first.data, first.jobs, config.model_copy(update=settings), run
        )

    again.first = first
    again.config = config
    again.out, again.private = open_stores(config)
    return again


def test_failing_each_write_in_turn_never_shows_part_of_a_release(again, monkeypatch):
    for doomed in itertools.count():
        writes = itertools.count()

        def failing(write, doomed=doomed, writes=writes):
            def method(*arguments):
                if next(writes) == doomed:
                    raise StoreError("down")
                return write(*arguments)

            return method

        with monkeypatch.context() as patch:
            for name in ("write", "write_if", "upload"):
                patch.setattr(FolderStore, name, failing(getattr(FolderStore, name)))
            try:
                last = again()
            except StoreError:
                assert whole_release(again.out, "home")
            else:
                break
    assert doomed >= 7
    assert whole_release(again.out, "home")["release"] == last.manifest.release


def test_a_full_disk_is_named_and_leaves_no_debris(again, monkeypatch, tmp_path):
    before = sorted(tmp_path.rglob("*.*"))

    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch, pytest.raises(StoreError, match=r"(?i)space|full"):
        patch.setattr(os, "fsync", full)
        again()
    assert sorted(tmp_path.rglob("*.*")) == before
    assert again().manifest.release == whole_release(again.out, "home")["release"]


def test_a_bucket_that_goes_away_during_an_upload_leaves_the_last_release(
    again, seaweed_location, monkeypatch
):
    from botocore.exceptions import ConnectionClosedError
    from botocore.httpsession import URLLib3Session

    good, send = again(out=seaweed_location), URLLib3Session.send

    def cut(session, request):
        if request.url.endswith(".parquet"):
            raise ConnectionClosedError(endpoint_url=request.url)
        return send(session, request)

    with monkeypatch.context() as patch, pytest.raises(StoreError):
        patch.setattr(URLLib3Session, "send", cut)
        again(out=seaweed_location)
    out = open_stores(again.config.model_copy(update={"out": seaweed_location}))[0]
    assert whole_release(out, "home")["release"] == good.manifest.release


def test_pruning_spares_the_latest_and_whatever_is_not_wattlooms(again):
    foreign = [f"home/{again.first.manifest.release}/notes.txt", "home/2001/manifest.json"]
    for key in foreign:
        again.out.write(key, b"{}")
    second, third = again(), again()
    assert len(again.out.keys(f"home/{second.manifest.release}")) == 3
    trial, last = again(trial=True), again(keep_releases=2)
    kept = {key.split("/")[1] for key in again.out.keys("home") if key.endswith(".parquet")}
    assert kept == {one.manifest.release for one in (third, trial, last)}
    assert set(foreign) < set(again.out.keys(""))
    assert again.private.read(newest_release(again.private, "home").jobs["copula"].model_key)


def test_a_fall_in_quality_and_a_stale_source_are_told(again):
    before = again.first.manifest.model_copy(deep=True)
    outcome = Outcome(data=again.first.data, release=again.first, previous=before)
    dataset = Dataset(source="", stale_days=2)
    assert not list(alerts("home", outcome, dataset, date(2024, 3, 1)))
    before.models["copula"].scores["auc"] -= 0.3
    assert [note.split()[1] for note in alerts("home", outcome, dataset, date(2024, 3, 9))] == [
        "is",
        "fell",
    ]


def test_a_name_stays_text_in_the_summary(again):
    text = summary({"<b>[x](y)": Outcome(release=again.first)}, [], again.config)
    assert "<b>" not in text
    assert "[x]" not in text
