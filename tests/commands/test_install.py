"""The built wheel, away from the checkout."""

import os
import re
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

from tests.support import ROOT, Wattloom


def test_the_wheel_runs_the_demo_in_a_folder_with_its_own_tasks_and_flows(tmp_path, prefect_home):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    environment = tmp_path / "environment"
    venv.create(environment, symlinks=os.name != "nt")
    paths = sysconfig.get_paths(vars={"base": environment, "platbase": environment})
    zipfile.ZipFile(wheel).extractall(paths["purelib"])
    # Borrow the dependencies. The checkout's own .pth file is not followed from there.
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    python = Path(paths["scripts"], Path(sys.executable).name)
    script = tmp_path / "wattloom.py"
    script.write_text(
        "from deployments.cli import main\nif __name__ == '__main__':\n    raise SystemExit(main())"
    )
    work = tmp_path / "work"
    (work / "flows").mkdir(parents=True)
    for name in ("tasks.py", "flows/__init__.py"):
        (work / name).write_text("raise SystemExit('the user\\'s own module was imported')")

    found = subprocess.check_output(
        [python, "-P", "-c", "import gan; print(gan.__file__)"], text=True
    )
    assert found.startswith(str(environment))
    out = Wattloom(work, prefect_home, str(python))(script, "demo").stdout
    report = re.fullmatch(r"Open the report: (.+)", out.splitlines()[-1])[1]
    assert "simulated" in Path(report).read_text(encoding="utf-8")
