"""Real portal exports, which are not the project's to ship: WATTLOOM_EXPORTS names their folder."""

import json
import os
import shlex
from pathlib import Path

import pytest

FOLDER = os.environ.get("WATTLOOM_EXPORTS")
ANSWERS = json.loads(Path(FOLDER, "answers.json").read_text(encoding="utf-8")) if FOLDER else {}


@pytest.mark.parametrize("name", ANSWERS)
def test_an_export_gives_its_answer(command, name):
    answer = ANSWERS[name]
    status, out, err = command(
        "check", Path(FOLDER, name), "--json", *shlex.split(answer["options"])
    )
    assert status == 0, err
    found = json.loads(out)
    for key in ("first", "step_minutes", "readings"):
        assert found[key] == answer[key]
    amount = "total_kwh" if "total_kwh" in answer else "mean"
    assert found[amount] == pytest.approx(answer[amount], rel=1e-4)
