"""Child processes that cannot outlive their parent."""

import os
import subprocess
import sys
import threading
from typing import Any


def spawn(module: str, *arguments: str, **options: Any) -> subprocess.Popen[bytes]:
    """Run a module that calls `follow_parent`."""
    # -P keeps the working folder, which may have a tasks.py of its own, off the import path.
    command = [sys.executable, "-P", "-m", module, *arguments]
    return subprocess.Popen(command, stdin=subprocess.PIPE, **options)


def follow_parent() -> None:
    """Exit when the parent closes standard input, which the system does if the parent dies."""

    def watch() -> None:
        os.read(0, 1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
