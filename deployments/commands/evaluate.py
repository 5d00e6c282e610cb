"""`wattloom evaluate`."""

import json
from pathlib import Path

from deployments.terminal import say, show_table
from schemas.settings import Reading
from tasks.evaluate.catalogue import TITLES
from tasks.evaluate.files import evaluate_files
from tasks.evaluate.load_tables import TABLE_1


def evaluate(
    real: Path, synthetic: Path, holdout: Path | None, options: Reading, *, as_json: bool
) -> int:
    found = evaluate_files(real, synthetic, holdout, options)
    limits, reason = found.verdict.limits, found.verdict.reason
    if as_json:
        gate = {"passed": not reason, "reason": reason, "limits": limits}
        print(json.dumps(found.scores.model_dump() | {"real": found.real.model_dump()} | gate))
        return 1 if reason else 0
    titles = TITLES | {name: f"Paper: {grades.title}" for name, grades in TABLE_1.items()}
    rows = [
        [
            title,
            found.scores.shown(name),
            found.real.shown(name),
            f"{limits[name]:.3f}" if name in limits else "",
        ]
        for name, title in titles.items()
        if name in found.scores.scores
    ]
    show_table(["Score", "Synthetic", "Real against real", "Gate's limit"], rows)
    if holdout is None:
        say("Nearness and membership need real data that the generator never saw: pass --holdout.")
    say(
        f"The gate would withhold this: {reason}."
        if reason
        else "It passes the checks that were made."
    )
    return 1 if reason else 0
