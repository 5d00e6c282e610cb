"""The addresses of the login and data services."""

import os
from contextlib import suppress

import httpx

from schemas.errors import InputError
from schemas.settings import is_loopback

DEFAULTS = {
    "EPIAS_LOGIN_URL": "https://giris.epias.com.tr/cas/v1/tickets",
    "EPIAS_DATA_URL": "https://seffaflik.epias.com.tr/electricity-service",
}


def address(variable: str) -> httpx.URL:
    """The address in this environment variable, or its default."""
    with suppress(httpx.InvalidURL, ValueError):
        url = httpx.URL(os.environ.get(variable, DEFAULTS[variable]))
        private = url.scheme == "https" or (url.scheme == "http" and is_loopback(url.host))
        # httpx logs each address in full, so one must not hold a password.
        if private and url.host and not url.userinfo:
            return url
    raise InputError(
        f"{variable} must be an https address with no user name in it "
        "(plain http is allowed for loopback only)"
    )
