import os
import shutil

import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

from tests.support import Wattloom

pytest_plugins = ["tests.servers", "tests.epias_server", "tests.source_servers"]

threadpool_limits(1)  # the tests run side by side
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
for name in [name for name in os.environ if name.startswith("PREFECT_")]:
    del os.environ[name]  # a developer's own server is none of the tests' business


@pytest.fixture(scope="session")
def prefect_home(tmp_path_factory):
    return tmp_path_factory.mktemp("prefect")


@pytest.fixture
def wattloom(tmp_path, prefect_home):
    return Wattloom(tmp_path, prefect_home)


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Run a command that needs no flow in this process: (exit status, output, errors)."""
    from deployments.cli import main

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    monkeypatch.chdir(tmp_path)
    return run


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (program := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)
