import hashlib
import json
import threading
from contextlib import contextmanager

import psutil
import pytest

from tasks.storage.store import open_store
from tests.servers import free_ports
from tests.support import eventually, kill_tree, manual, shell


class Cluster:
    """The manual's scheduler and two of its workers, on loopback and without a GPU."""

    def __init__(self, folder):
        (port,) = free_ports(1)
        self.address = f"tcp://127.0.0.1:{port}"
        (block,) = [block for block in manual("sh", "docs/operations.md") if "dask" in block]
        here = block.replace("10.0.0.1", "127.0.0.1").replace("8786", str(port))
        scheduler, worker = here.replace("--resources GPU=1", "--host 127.0.0.1").splitlines()
        self.processes = [
            shell(f"{line} --dashboard-address 127.0.0.1:0", folder)
            for line in (scheduler, worker, worker)
        ]

    def trainers(self):
        found = []
        for child in (child for one in self.processes for child in one.children(recursive=True)):
            try:
                found += [child] if "tasks.train.child" in child.cmdline() else []
            except psutil.Error:
                continue
        return found

    def stop(self):
        for process in self.processes:
            kill_tree(process)


@pytest.fixture(scope="module")
def stack(seaweed_endpoint, tmp_path_factory):
    """SeaweedFS, and a cluster whose workers can reach it."""
    from tests.servers import point_at

    with pytest.MonkeyPatch.context() as monkeypatch:
        point_at(monkeypatch, seaweed_endpoint)
        monkeypatch.setenv("PREFECT_HOME", str(tmp_path_factory.mktemp("workers")))
        monkeypatch.setenv("DO_NOT_TRACK", "1")
        cluster = Cluster(tmp_path_factory.mktemp("cluster"))
        try:
            yield cluster
        finally:
            cluster.stop()


def whole_release(store, dataset):
    """What a consumer does: follow latest.json, and check every file. Returns its manifest."""
    if not (found := store.read_tagged(f"{dataset}/latest.json")):
        return None
    manifest = json.loads(found[0])
    assert store.read(f"{dataset}/{manifest['report']}")
    for model in manifest["models"].values():
        if "synthetic" in model:
            assert (
                hashlib.sha256(store.read(f"{dataset}/{model['synthetic']}")).hexdigest()
                == model["sha256"]
            )
    return manifest


@pytest.fixture
def consumer():
    """A context in which a reader polls latest.json, and after which it has seen no fault."""

    @contextmanager
    def polling(location, dataset):
        store = open_store(location)
        stop = threading.Event()
        seen = []

        def poll():
            while not stop.wait(0.3):
                try:
                    seen.extend(
                        manifest["release"]
                        for manifest in [whole_release(store, dataset)]
                        if manifest
                    )
                except Exception as error:
                    seen.append(error)

        thread = threading.Thread(target=poll)
        thread.start()
        try:
            yield lambda: whole_release(store, dataset)
            eventually(lambda: seen, seconds=10)
        finally:
            stop.set()
            thread.join()
        assert all(isinstance(release, str) for release in seen), seen
        assert seen == sorted(seen)

    return polling
