"""A loopback stand-in for the EPİAŞ Transparency Platform, as a pytest plugin."""

import json
import math
import threading
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs
from zoneinfo import ZoneInfo

import pytest

ISTANBUL = ZoneInfo("Europe/Istanbul")
HOUR, DAY = timedelta(hours=1), timedelta(days=1)
PATHS = {
    "/cas/v1/tickets": "login",
    "/electricity-service/v1/markets/idm/data/weighted-average-price": "wap",
    "/electricity-service/v1/markets/dam/data/mcp": "mcp",
    "/electricity-service/v1/markets/bpm/data/system-marginal-price": "smp",
    "/electricity-service/v1/consumption/data/realtime-consumption": "consumption",
}
FIELDS = {
    "wap": {"wap": "wap"},
    "mcp": {"price": "mcp", "priceUsd": "mcp-usd", "priceEur": "mcp-eur"},
    "smp": {"systemMarginalPrice": "smp"},
    "consumption": {"consumption": "consumption"},
}
BEGINS = {
    "wap": date(2018, 1, 1),
    "mcp": date(2011, 11, 1),
    "smp": date(2011, 1, 1),
    "consumption": date(2015, 12, 31),
}
DELAY_HOURS = {"wap": 1, "smp": 6, "consumption": 2}
LEVELS = {"wap": 2100, "mcp": 2000, "mcp-usd": 60, "mcp-eur": 55, "smp": 2200, "consumption": 36000}
THROTTLED = "[a1], [429], [Because of reaching Throttling limits(80 req/min), message is BLOCKED!]"


@dataclass
class Request:
    endpoint: str  # "login", or a key of FIELDS
    at: datetime
    first: date | None = None
    last: date | None = None


def midnight(day):
    return datetime.combine(day, time(), ISTANBUL).astimezone(UTC)


def instant(hour):
    """A datetime or ISO text, in Istanbul unless it says otherwise, as UTC."""
    hour = datetime.fromisoformat(str(hour))
    return (hour if hour.tzinfo else hour.replace(tzinfo=ISTANBUL)).astimezone(UTC)


class SharedClock:
    """The server's time as the client's: sleeping moves it forward at once."""

    def __init__(self, server):
        self.server = server

    def now(self):
        return self.server.now

    def sleep(self, seconds):
        self.server.sleeps.append(seconds)
        self.server.now += timedelta(seconds=seconds)


class Epias:
    username = "analyst@example.com"
    password = "gizli-Sifre&9=ş"

    def __init__(self):
        self.now = datetime(2025, 4, 10, 6, tzinfo=ISTANBUL)
        self.wap_holes = "absent"  # or "null"
        self.limit_months = dict.fromkeys(FIELDS, 12)
        self.wap_includes_end_day = True
        self.mcp_withholds_today = False
        self.ticket_life = 2 * HOUR
        self.latency = timedelta()  # how far each data call moves the clock
        # One is used by each call: None, "429", "429-retry-after", "429-reset", "500", "html",
        # "drop", "cut", "401", "paged", or a (status, body, headers) to send as it is.
        self.faults, self.login_faults = [], []
        self.requests, self.sleeps = [], []
        self.tickets = {}
        self._revised = {}

    @property
    def calls(self):
        return [request for request in self.requests if request.endpoint != "login"]

    @property
    def logins(self):
        return len(self.requests) - len(self.calls)

    def revise(self, series, hour, value):
        """Change one hour's value; None makes a hole."""
        self._revised[series, instant(hour)] = value

    def value(self, series, hour):
        hour = instant(hour)
        n = int(hour.timestamp()) // 3600
        shape = 1 + 0.2 * math.sin(n * math.tau / 24) + 0.05 * math.sin(n * n % 1009)
        value = round(LEVELS[series] * shape, 2 if n % 2 else None)
        return self._revised.get((series, hour), value)

    def answer(self, endpoint, headers, body):
        request = Request(endpoint, self.now)
        self.requests.append(request)
        if endpoint == "login":
            fault = self.login_faults.pop(0) if self.login_faults else None
            return self._fault(fault, body) if fault else self._login(headers, body)
        asked = json.loads(body)
        start, end = (instant(asked[key]).astimezone(ISTANBUL) for key in ("startDate", "endDate"))
        request.first, request.last = start.date(), end.date()
        self.now += self.latency
        fault = self.faults.pop(0) if self.faults else None
        if fault not in (None, "paged"):
            return self._fault(fault, headers["TGT"])
        if "TGT" not in headers:
            return self._error(401, "AUTH002")
        issued = self.tickets.get(headers["TGT"])
        if issued is None or self.now - issued >= self.ticket_life:
            return self._error(401, "AUTH009")
        return self._data(endpoint, start.date(), end, paged=fault == "paged")

    def _login(self, headers, form):
        if parse_qs(form) != {"username": [self.username], "password": [self.password]}:
            return 401, f"Refused: {form} {parse_qs(form)}", {}
        ticket = f"TGT-{len(self.tickets) + 1}-k7Qz-cas"
        self.tickets[ticket] = self.now
        body = ticket if headers["Accept"] == "text/plain" else f"<html>{ticket}</html>"
        return 201, body, {"Location": f"/cas/v1/tickets/{ticket}"}

    def _data(self, endpoint, first, end, paged):
        last, now = end.date(), self.now.astimezone(ISTANBUL)
        months = (last.year - first.year) * 12 + last.month - first.month
        if first > last:
            return self._error(400, "(VAL)SEF0000")
        if (months, last.day) > (self.limit_months[endpoint], first.day):
            return self._error(400, "(BUS)SEF1117")
        days_ahead = 1 if now.hour >= 14 else -1 if self.mcp_withholds_today else 0
        if endpoint == "mcp" and last > now.date() + days_ahead * DAY:
            return self._error(400, "(BUS)SEF1124")
        if endpoint == "smp" and end > now:
            return self._error(400, "(VAL)SEF1116")
        stop = midnight(last if endpoint == "wap" and not self.wap_includes_end_day else last + DAY)
        if endpoint in DELAY_HOURS:
            stop = min(stop, instant(now) - DELAY_HOURS[endpoint] * HOUR)
        items = list(self._items(endpoint, midnight(max(first, BEGINS[endpoint])), stop))
        answer = {"items": items, "page": None}
        if paged:
            answer = {"items": items[:24], "page": {"number": 1, "size": 24, "total": len(items)}}
        if endpoint != "wap":
            answer["statistic" if endpoint == "mcp" else "statistics"] = {}
        return 200, json.dumps(answer), {"Content-Type": "application/json"}

    def _items(self, endpoint, start, stop):
        for n in range(math.ceil((stop - start) / HOUR)):
            hour = start + n * HOUR
            local = hour.astimezone(ISTANBUL)
            if local.fold:  # autumn's repeated hour appears once
                continue
            label = local.isoformat() if endpoint == "smp" else f"{local:%H:%M}"
            item = {
                "date": local.isoformat(),
                "time" if endpoint == "consumption" else "hour": label,
            }
            values = {field: self.value(name, hour) for field, name in FIELDS[endpoint].items()}
            if local.utcoffset() > (hour - HOUR).astimezone(ISTANBUL).utcoffset():
                yield item | dict.fromkeys(values, 0)  # spring's filler
            if self.wap_holes == "null" or any(value is not None for value in values.values()):
                yield item | values

    def _error(self, status, code):
        errors = [{"errorCode": code, "errorMessage": f"{self.username} için hatalı!"}]
        envelope = {"status": str(status), "userName": self.username, "errors": errors, "body": {}}
        return status, json.dumps(envelope), {"Content-Type": "application/json"}

    def _fault(self, fault, echo):
        if isinstance(fault, tuple):
            return fault
        return {
            "429": (429, THROTTLED, {}),
            "429-retry-after": (429, THROTTLED, {"Retry-After": "17"}),
            "429-reset": (429, THROTTLED, {"RateLimit-Reset": "23"}),
            "500": (500, f"Fault in {echo}", {}),
            "html": (200, f"<html>Bakım {echo}</html>", {"Content-Type": "text/html"}),
            "cut": (200, '{"items": [', {"Content-Length": "9999"}),
            "401": self._error(401, "AUTH009"),
            "drop": None,
        }[fault]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        if self.path not in PATHS:
            self.send_error(404)
        elif answer := self.server.epias.answer(PATHS[self.path], self.headers, body):
            status, text, headers = answer
            self.send_response(status)
            for name, value in ({"Content-Length": len(text.encode())} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(text.encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="session", autouse=True)
def no_live_epias():
    """Without the `epias` fixture, a pull fails before it connects, in child processes too."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("EPIAS_LOGIN_URL", "EPIAS_DATA_URL"):
            patch.setenv(name, "disabled-in-tests")
        for name in ("EPIAS_USERNAME", "EPIAS_PASSWORD"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture
def epias(monkeypatch):
    """The running server. Only a client in this process shares its clock."""
    state = Epias()
    monkeypatch.setattr("tasks.ingest.epias.pull.SystemClock", lambda: SharedClock(state))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.epias = state
        root = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("EPIAS_LOGIN_URL", f"{root}/cas/v1/tickets")
        monkeypatch.setenv("EPIAS_DATA_URL", f"{root}/electricity-service")
        monkeypatch.setenv("EPIAS_USERNAME", state.username)
        monkeypatch.setenv("EPIAS_PASSWORD", state.password)
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        yield state
        server.shutdown()
