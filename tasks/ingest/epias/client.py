"""Login and data calls: one ticket, paced requests and bounded retries.

Errors are raised outside `except` blocks, because those of httpx hold the request, and with it the
password or the ticket. `from None` would only hide them from the printed traceback.
"""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from email.utils import parsedate_to_datetime
from threading import get_ident

import httpx
from tenacity import RetryCallState, Retrying, retry_if_exception_type, stop_after_attempt

from schemas.errors import InputError, WattloomError
from schemas.settings import is_loopback
from tasks.ingest.epias.addresses import address
from tasks.ingest.epias.clock import Clock
from tasks.ingest.epias.credentials import Credentials

ATTEMPTS = 5
PACE_S = 1.1  # the tightest limit reported is 60 requests a minute
THROTTLED_S = 60.0
LONGEST_WAIT_S = 300.0
RENEW_AFTER = timedelta(minutes=100)  # a ticket lasts 120
TIMEOUT = httpx.Timeout(60, connect=10)

_TICKET = re.compile(r"TGT-[!-~]+")
_ERROR_CODE = re.compile(r"(\([A-Z]{3}\))?[A-Z]{3,4}[0-9]{3,4}")


class _TransientError(Exception):
    """A failure that another attempt may not meet."""

    def __init__(self, cause: str, wait_s: float | None = None) -> None:
        super().__init__(cause)
        self.wait_s = wait_s


class Client:
    def __init__(self, http: httpx.Client, credentials: Credentials, clock: Clock) -> None:
        self._http = http
        self._credentials = credentials
        self._clock = clock
        self._ticket: str | None = None
        self._issued = clock.now()
        self._last_request: datetime | None = None

    def post(self, path: str, body: dict[str, str], what: str) -> object:
        """The decoded answer to a data call. `what` names the request in errors."""
        retrying = Retrying(
            retry=retry_if_exception_type(_TransientError),
            stop=stop_after_attempt(ATTEMPTS),
            wait=_wait_s,
            sleep=self._clock.sleep,
            reraise=True,
        )
        try:
            return retrying(self._attempt, path, body, what)
        except _TransientError as error:
            cause = str(error)
        raise WattloomError(
            f"EPİAŞ did not deliver {what} in {ATTEMPTS} attempts ({cause}); try again later"
        )

    def _attempt(self, path: str, body: dict[str, str], what: str) -> object:
        response = self._call(path, body)
        if response.status_code == 401:
            self._ticket = None
            response = self._call(path, body)
        if response.status_code in (401, 403):
            raise WattloomError(
                f"EPİAŞ accepted the login but refused access to {what} ({_status(response)}); "
                "check that the account may use the Transparency Platform"
            )
        if response.status_code != 200:
            raise WattloomError(
                f"EPİAŞ refused the request for {what} ({_status(response)}); "
                "check the system clock, and EPIAS_DATA_URL if it is set"
            )
        with suppress(ValueError):
            return response.json()
        raise _TransientError("the answer was not JSON")

    def _call(self, path: str, body: dict[str, str]) -> httpx.Response:
        if self._ticket is None or self._clock.now() - self._issued >= RENEW_AFTER:
            self._ticket = self._log_in()
            self._issued = self._clock.now()
        headers = {"Accept": "application/json", "TGT": self._ticket}
        return self._send(self._http.build_request("POST", path, json=body, headers=headers))

    def _log_in(self) -> str:
        request = self._http.build_request(
            "POST",
            address("EPIAS_LOGIN_URL"),
            data={"username": self._credentials.username, "password": self._credentials.password},
            headers={"Accept": "text/plain"},
        )
        response = self._send(request)
        if response.status_code == 401:
            raise InputError(
                "EPİAŞ refused the user name or password; "
                "check EPIAS_USERNAME and EPIAS_PASSWORD, or the dataset's Secret block"
            )
        if not response.is_success:
            raise WattloomError(
                f"EPİAŞ refused the login (HTTP {response.status_code}); "
                "check the account, and EPIAS_LOGIN_URL if it is set"
            )
        if not _TICKET.fullmatch(ticket := response.text.strip()):
            raise _TransientError("the login gave no ticket")
        return ticket

    def _send(self, request: httpx.Request) -> httpx.Response:
        if self._last_request is not None:
            elapsed_s = (self._clock.now() - self._last_request).total_seconds()
            if elapsed_s < PACE_S:
                self._clock.sleep(PACE_S - max(elapsed_s, 0))
        self._last_request = self._clock.now()
        try:
            response = self._http.send(request)
        except httpx.RequestError as error:
            failure = _TransientError(f"no answer from {request.url.host}: {type(error).__name__}")
        else:
            status = response.status_code
            if status == 429:
                failure = _TransientError("HTTP 429", _asked_wait_s(response, self._clock.now()))
            elif status == 408 or status >= 500:
                failure = _TransientError(f"HTTP {status}")
            else:
                return response
        raise failure


@contextmanager
def connect(credentials: Credentials, clock: Clock) -> Iterator[Client]:
    login, data = address("EPIAS_LOGIN_URL"), address("EPIAS_DATA_URL")
    # A proxy would be handed a plain loopback request, password and all.
    proxies = not (is_loopback(login.host) or is_loopback(data.host))
    with _no_wire_log(), httpx.Client(base_url=data, timeout=TIMEOUT, trust_env=proxies) as http:
        yield Client(http, credentials, clock)


@contextmanager
def _no_wire_log() -> Iterator[None]:
    """httpcore's debug records list response headers, and the login's Location holds the ticket."""
    logger, thread = logging.getLogger("httpcore.http11"), get_ident()

    def from_another_thread(record: logging.LogRecord) -> bool:
        return get_ident() != thread

    logger.addFilter(from_another_thread)
    try:
        yield
    finally:
        logger.removeFilter(from_another_thread)


def _wait_s(state: RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    if isinstance(error, _TransientError) and error.wait_s is not None:
        return min(max(error.wait_s, PACE_S), LONGEST_WAIT_S)
    return 2.0**state.attempt_number


def _asked_wait_s(response: httpx.Response, now: datetime) -> float:
    for name in ("Retry-After", "RateLimit-Reset"):
        value = response.headers.get(name, "")
        if value.isdecimal():
            return float(value)
        with suppress(ValueError, TypeError):
            return (parsedate_to_datetime(value) - now).total_seconds()
    return THROTTLED_S


def _status(response: httpx.Response) -> str:
    """The status and error code. The rest of the body may hold the user name."""
    with suppress(ValueError, LookupError, TypeError):
        if _ERROR_CODE.fullmatch(code := response.json()["errors"][0]["errorCode"]):
            return f"HTTP {response.status_code}, code {code}"
    return f"HTTP {response.status_code}"
