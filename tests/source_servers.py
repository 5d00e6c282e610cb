"""Fixtures that start an HTTPS server and PostgreSQL on loopback."""

import hashlib
import os
import shutil
import ssl
import subprocess
import tempfile
import threading
import uuid
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from ipaddress import ip_address
from pathlib import Path

import pytest

from tests.servers import free_ports

PASSWORD = "hunter2"


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    """A file with a self-signed certificate for loopback, and its key."""
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key = ec.generate_private_key(ec.SECP256R1())
    now = datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=loopback")
    day = timedelta(days=1)
    hosts = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    signed = builder.add_extension(hosts, critical=False).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    path = tmp_path_factory.mktemp("tls") / "loopback.pem"
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(signed.public_bytes(pem) + secret)
    return path


class OneFile(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server
        if site.redirect and self.path != "/moved":
            return self.answer(302, {"Location": site.redirect})
        if site.body is None:
            return self.answer(404, {})
        value, condition = {
            "ETag": (f'"{hashlib.sha256(site.body).hexdigest()}"', "If-None-Match"),
            "Last-Modified": (self.date_time_string(site.modified), "If-Modified-Since"),
        }[site.validator]
        if self.headers[condition] == value:
            return self.answer(304, {})
        return self.answer(200, {site.validator: value}, site.body, site.withheld)

    def answer(self, status, headers, body=b"", withheld=0):
        self.server.statuses.append(status)
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body) + withheld}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class Site(HTTPServer):
    body = redirect = None
    validator = "ETag"
    modified = 10**9
    withheld = 0  # bytes that are promised and not sent

    def __init__(self, certificate):
        super().__init__(("127.0.0.1", 0), OneFile)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate)
        self.socket = context.wrap_socket(self.socket, server_side=True)
        self.address = f"https://127.0.0.1:{self.server_port}"
        self.statuses = []


@pytest.fixture
def site(certificate, monkeypatch):
    """A trusted server that gives its `body` at every path."""
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Site(certificate) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="session")
def postgres_server():
    debian = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not (initdb := debian or shutil.which("initdb")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed")
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
    (port,) = free_ports(1)
    # Not under tmp_path, which another user cannot enter.
    with tempfile.TemporaryDirectory() as folder:

        def run(program, *arguments):
            command = [Path(initdb).with_name(program), "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, timeout=90)

        Path(folder, "password").write_text(PASSWORD)
        if user:
            for path in (folder, Path(folder, "password")):
                shutil.chown(path, user)
        login = ["--username=owner", "--pwfile=password", "--auth=scram-sha-256"]
        run("initdb", *login, "--no-sync", "--no-locale", "--encoding=UTF8")
        options = f"-h 127.0.0.1 -p {port} -k '' -c fsync=off -c timezone=UTC"
        run("pg_ctl", "start", "-l", "log", "-o", options)
        try:
            yield f"postgresql://owner:{PASSWORD}@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "-m", "immediate")


@pytest.fixture
def postgres(postgres_server):
    """The address, with its password, of an empty schema."""
    import psycopg

    schema = f"s{uuid.uuid4().hex}"
    with psycopg.connect(postgres_server) as connection:
        connection.execute(f"CREATE SCHEMA {schema}")
    return f"{postgres_server}?options=-csearch_path%3D{schema}"
