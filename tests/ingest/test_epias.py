import json
import logging
import sys
from datetime import date, datetime, timedelta
from itertools import pairwise
from types import SimpleNamespace

import pytest

from schemas.errors import InputError, WattloomError
from tasks.ingest.epias.addresses import address
from tasks.ingest.epias.client import ATTEMPTS
from tasks.ingest.epias.credentials import Credentials, find_credentials
from tasks.ingest.epias.parse import parse
from tasks.ingest.epias.pull import pull
from tasks.ingest.epias.series import SERIES
from tests.epias_server import ISTANBUL

SECRETS = ("analyst", "gizli", "TGT-", "hatalı", "Bakım", "BLOCKED")
HOUR = "2025-04-01T00:00:00+03:00"


def fetch(series="mcp", since=date(2025, 3, 30), newest=None):
    return pull(series, since, newest, find_credentials(None))


def assert_discreet(error, log=""):
    assert error.__cause__ is None and error.__context__ is None
    assert not [secret for secret in SECRETS if secret in f"{error!r} {log}"]


@pytest.mark.parametrize("series", SERIES)
def test_every_series_comes_whole_up_to_yesterday(epias, series):
    frame = fetch(series)
    assert str(frame.timestamp.dt.tz) == "Europe/Istanbul" and frame.value.dtype == float
    assert len(frame) == 11 * 24 and frame.timestamp.is_monotonic_increasing
    assert frame.timestamp.iloc[-1].isoformat() == "2025-04-09T23:00:00+03:00"
    assert list(frame.value) == [epias.value(series, hour) for hour in frame.timestamp]
    assert epias.logins == 1
    assert all(b.at - a.at >= timedelta(seconds=1) for a, b in pairwise(epias.requests))


@pytest.mark.parametrize("holes", ["absent", "null"])
@pytest.mark.parametrize("months", [3, 12])
@pytest.mark.parametrize("end_day", [True, False])
def test_wap_is_the_same_whichever_way_the_unknowns_fall(epias, holes, months, end_day):
    epias.wap_holes, epias.limit_months["wap"], epias.wap_includes_end_day = holes, months, end_day
    epias.revise("wap", "2025-02-01 03:00", None)
    epias.revise("wap", "2025-02-01 04:00", 0)
    values = fetch("wap", date(2024, 12, 31)).set_index("timestamp").value
    assert len(values) == 100 * 24 - 1 and values.index.is_unique
    assert "2025-02-01 03:00" not in values.index and values["2025-02-01 04:00"] == 0


@pytest.mark.parametrize("withheld", [True, False])
@pytest.mark.parametrize("hour", [0, 14])
def test_mcp_never_asks_for_an_unpublished_day(epias, withheld, hour):
    epias.mcp_withholds_today, epias.now = withheld, epias.now.replace(hour=hour)
    assert len(fetch()) == 11 * 24


def test_hours_still_delayed_stay_missing(epias):
    epias.now = epias.now.replace(hour=0)
    assert fetch("smp").timestamp.iloc[-1].hour == 18


def test_a_later_pull_refetches_seven_days(epias):
    epias.revise("mcp", "2025-03-30 00:00", 7.5)
    assert fetch(since=None, newest=date(2025, 4, 5)).value[0] == 7.5
    days = [(str(call.first), str(call.last)) for call in epias.calls]
    assert days == [("2025-03-30", "2025-03-31"), ("2025-04-01", "2025-04-09")]
    assert len(fetch(since=date(2025, 4, 8), newest=date(2025, 4, 9))) == 48


def test_a_first_pull_begins_with_the_history(epias):
    epias.now = datetime(2011, 11, 3, tzinfo=ISTANBUL)
    assert fetch(since=None).timestamp[0].isoformat() == "2011-11-01T00:00:00+02:00"
    empty = fetch("wap", date(2011, 11, 1))
    assert empty.empty and empty.dtypes.equals(fetch(since=None).dtypes)


@pytest.mark.parametrize(("day", "hours"), [(date(2016, 3, 27), 23), (date(2015, 11, 8), 24)])
def test_old_clock_changes_leave_no_filler(epias, day, hours):
    epias.now = datetime(day.year, day.month, day.day + 1, 9, tzinfo=ISTANBUL)
    frame = fetch(since=day)
    assert len(frame) == hours and frame.timestamp.is_unique and frame.value.min() > 0


def test_the_ticket_is_renewed_before_it_expires(epias):
    epias.latency = timedelta(minutes=55)
    fetch(since=date(2024, 12, 31))
    assert (epias.logins, len(epias.calls)) == (2, 3)


def test_a_ticket_that_expires_early_is_replaced(epias):
    epias.latency, epias.ticket_life = timedelta(minutes=30), timedelta(minutes=45)
    assert len(fetch()) == 11 * 24
    assert (epias.logins, len(epias.calls)) == (2, 3)


@pytest.mark.parametrize(
    ("fault", "wait"),
    [
        ("429", 60),
        ("429-retry-after", 17),
        ("429-reset", 23),
        ((429, "", {"Retry-After": "86400"}), 300),
        ((429, "", {"Retry-After": "soon"}), 60),
        *((fault, 2) for fault in ("500", "html", "drop", "cut")),
    ],
)
def test_passing_faults_are_waited_out(epias, fault, wait):
    epias.login_faults, epias.faults = [fault], [fault]
    assert len(fetch()) == 11 * 24
    assert wait in epias.sleeps


@pytest.mark.parametrize(
    ("fault", "calls"),
    [*((fault, ATTEMPTS) for fault in ("429", "500", "html", "drop")), ("401", 2), ("paged", 1)],
)
def test_a_lasting_fault_fails_the_whole_pull_and_tells_no_secret(epias, caplog, fault, calls):
    caplog.set_level(logging.DEBUG)
    epias.faults = [None, *[fault] * 20]
    with pytest.raises(WattloomError, match="mcp from 2025-04-01 to 2025-04-09") as caught:
        fetch()
    assert len(epias.calls) == 1 + calls
    assert_discreet(caught.value, caplog.text)


def test_a_refusal_gives_its_code(epias):
    epias.limit_months["mcp"] = 1
    with pytest.raises(WattloomError, match="SEF1117") as caught:
        fetch(since=date(2025, 1, 1))
    assert len(epias.calls) == 1
    assert_discreet(caught.value)


def test_wrong_credentials_are_not_retried(epias, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("EPIAS_PASSWORD", "gizli-wrong")
    with pytest.raises(InputError, match="user name or password") as caught:
        fetch()
    assert len(epias.requests) == 1
    assert_discreet(caught.value, caplog.text)


@pytest.mark.parametrize(
    "items",
    [
        None,
        [3],
        [{"date": HOUR}],
        [{"date": HOUR[:19], "price": 1}],
        *([{"date": HOUR, "price": value}] for value in ("1,5", True, float("nan"))),
    ],
)
def test_an_answer_of_another_shape_is_an_error(items):
    with pytest.raises(WattloomError, match="answer for mcp"):
        parse({"items": items}, "price", "mcp")


def test_bad_settings_fail_before_any_request(epias):
    with pytest.raises(InputError, match="choose from"):
        fetch("ptf")
    with pytest.raises(InputError, match="since"):
        fetch(since=date(2025, 4, 10))
    assert not epias.requests


@pytest.mark.parametrize("url", ["http://example.invalid", "https://a:gizli@example.invalid", ""])
def test_an_unsafe_address_is_rejected(monkeypatch, url):
    monkeypatch.setenv("EPIAS_LOGIN_URL", url)
    with pytest.raises(InputError, match="EPIAS_LOGIN_URL") as caught:
        address("EPIAS_LOGIN_URL")
    assert_discreet(caught.value)


def test_other_tests_have_no_address_and_no_account():
    for name in ("EPIAS_LOGIN_URL", "EPIAS_DATA_URL"):
        with pytest.raises(InputError):
            address(name)
    with pytest.raises(InputError, match="EPIAS_USERNAME and EPIAS_PASSWORD"):
        find_credentials(None)


def test_credentials_from_a_block(monkeypatch):
    account = {"username": "analyst", "password": "gizli"}
    blocks = {"dict": account, "text": json.dumps(account), "bare": "gizli", "half": {"a": "gizli"}}
    secret = SimpleNamespace(load=lambda name, _sync: SimpleNamespace(get=lambda: blocks[name]))
    monkeypatch.setitem(sys.modules, "prefect.blocks.system", SimpleNamespace(Secret=secret))
    assert find_credentials("dict") == find_credentials("text") == Credentials(**account)
    assert repr(find_credentials("dict")) == "Credentials()"
    for name in ("bare", "half", "absent"):
        with pytest.raises(InputError, match=name) as caught:
            find_credentials(name)
        assert_discreet(caught.value)
