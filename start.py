"""Set up and run Wattloom with only Python: `python start.py demo`, `test`, or any command."""

import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
TOOLS = ROOT / ".tools" / "venv"
BIN, SUFFIX = (TOOLS / "Scripts", ".exe") if os.name == "nt" else (TOOLS / "bin", "")
UV = BIN / f"uv{SUFFIX}"


def main(arguments: list[str]) -> int:
    if not UV.exists():
        if subprocess.call([sys.executable, "-m", "venv", "--clear", TOOLS], stdout=sys.stderr):
            sys.exit(f"Cannot make a venv in {TOOLS}; on Debian or Ubuntu, install python3-venv.")
        if subprocess.call([BIN / f"python{SUFFIX}", "-m", "pip", "install", "-q", "uv"]):
            sys.exit("Cannot install uv; check that pip can reach its package index.")
    command, folder = ["wattloom", *arguments], Path.cwd()
    if arguments[:1] == ["test"]:
        command = ["pytest", "-n", "2", "--dist", "loadfile", *arguments[1:]]
        folder = ROOT
    child = subprocess.Popen([UV, "run", "--locked", "--project", ROOT, *command], cwd=folder)
    # Ctrl-C reaches the child too, which needs time to stop its servers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: child.terminate())
    status = child.wait()
    return status if status >= 0 else 128 - status  # as a shell reports death by a signal


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
