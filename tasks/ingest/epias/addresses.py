"""The addresses of the login and data services."""

import os
from contextlib import suppress
from ipaddress import ip_address

import httpx

from schemas.errors import InputError

DEFAULTS = {
    "EPIAS_LOGIN_URL": "https://giris.epias.com.tr/cas/v1/tickets",
    "EPIAS_DATA_URL": "https://seffaflik.epias.com.tr/electricity-service",
}


def address(variable: str) -> httpx.URL:
    """The address in this environment variable, or its default."""
    with suppress(httpx.InvalidURL, ValueError):
        url = httpx.URL(os.environ.get(variable, DEFAULTS[variable]))
        private = url.scheme == "https" or (url.scheme == "http" and is_loopback(url))
        # httpx logs each address in full, so one must not hold a password.
        if private and url.host and not url.userinfo:
            return url
    raise InputError(
        f"{variable} must be an https address with no user name in it "
        "(plain http is allowed for loopback only)"
    )


def is_loopback(url: httpx.URL) -> bool:
    with suppress(ValueError):
        return ip_address(url.host).is_loopback
    return url.host == "localhost"
