"""A Prefect server that lasts as long as the command that started it.

Prefect's implicit one does not do: each Dask worker would start another.
"""

import os
import socket
import sys
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from filelock import FileLock

from deployments.environment import prefect_home
from schemas.errors import InputError, WattloomError
from tasks.lifeline import follow_parent, spawn
from tasks.startup import start_lean

START_SECONDS = 180
LOOPBACK = "127.0.0.1"


@contextmanager
def prefect_server(host: str = LOOPBACK, port: int = 0) -> Iterator[Callable[[], None]]:
    """Start the server and set PREFECT_API_URL. Yields a function that waits until it answers.

    Given a port it has a UI and a scheduler. Without one it only records a run.
    """
    mode = "full" if port else "bare"
    try:
        with socket.create_server((host, port)) as probe:
            port = probe.getsockname()[1]
    except OSError as error:
        raise InputError(
            f"cannot listen on {host}:{port}: {os.strerror(abs(error.errno or 0))}"
        ) from None
    near = LOOPBACK if host == "0.0.0.0" else host
    url = f"http://{near}:{port}/api"
    log = prefect_home() / f"server-{mode}.log"
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def wait() -> None:
        deadline = time.monotonic() + START_SECONDS
        while server.poll() is None and time.monotonic() < deadline:
            try:
                direct.open(f"{url}/health", timeout=5).close()
            except OSError:
                time.sleep(0.05)
            else:
                return
        raise WattloomError(f"the Prefect server did not start; see {log}")

    with (
        log.open("wb") as output,
        spawn(__name__, host, str(port), mode, stdout=output, stderr=output) as server,
    ):
        os.environ["PREFECT_API_URL"] = url
        os.environ["NO_PROXY"] = (
            os.environ.get("NO_PROXY", os.environ.get("no_proxy", "")) + f",{near}"
        )
        try:
            yield wait
        finally:
            del os.environ["PREFECT_API_URL"]
            server.terminate()


def main(host: str, port: int, *, full: bool) -> None:
    follow_parent()
    start_lean()
    # Ctrl-C reaches the whole process group, and the parent still has a run to close.
    if hasattr(os, "setsid"):
        os.setsid()
    os.environ["PREFECT_UI_ENABLED"] = str(full)
    os.environ.setdefault("PREFECT_UI_API_URL", "/api")
    os.environ.setdefault("PREFECT_UI_STATIC_DIRECTORY", str(prefect_home() / "ui"))
    import asyncio

    import uvicorn
    from prefect.server.api.server import create_app

    async def serve() -> None:
        app = create_app(ephemeral=not full, final=True)
        server = uvicorn.Server(uvicorn.Config(app, host, port, log_level="error"))
        # Two commands that start together must not both create the database.
        with FileLock(prefect_home() / "start.lock"):
            serving = asyncio.create_task(server.serve())
            while not (server.started or serving.done()):
                await asyncio.sleep(0.05)
        await serving

    asyncio.run(serve())


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), full=sys.argv[3] == "full")
