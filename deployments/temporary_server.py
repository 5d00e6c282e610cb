"""A Prefect server on loopback that lasts for one command.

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
from schemas.errors import WattloomError
from tasks.lifeline import follow_parent, spawn

START_SECONDS = 180


@contextmanager
def temporary_server() -> Iterator[Callable[[], None]]:
    """Start the server and set PREFECT_API_URL. Yields a function that waits until it answers."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    url, log = f"http://127.0.0.1:{port}/api", prefect_home() / "server.log"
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
        raise WattloomError(f"the temporary Prefect server did not start; see {log}")

    with (
        log.open("wb") as output,
        spawn(__name__, str(port), stdout=output, stderr=output) as server,
    ):
        os.environ["PREFECT_API_URL"] = url
        os.environ["NO_PROXY"] = (
            os.environ.get("NO_PROXY", os.environ.get("no_proxy", "")) + ",127.0.0.1"
        )
        try:
            yield wait
        finally:
            del os.environ["PREFECT_API_URL"]
            server.terminate()


def main(port: int) -> None:
    follow_parent()
    os.environ["PREFECT_UI_ENABLED"] = "0"
    import asyncio

    import uvicorn
    from prefect.server.api.server import create_app

    async def serve() -> None:
        app = create_app(ephemeral=True, final=True)
        server = uvicorn.Server(uvicorn.Config(app, "127.0.0.1", port, log_level="error"))
        # Two commands that start together must not both create the database.
        with FileLock(prefect_home() / "start.lock"):
            serving = asyncio.create_task(server.serve())
            while not (server.started or serving.done()):
                await asyncio.sleep(0.05)
        await serving

    asyncio.run(serve())


if __name__ == "__main__":
    main(int(sys.argv[1]))
