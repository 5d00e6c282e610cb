"""`wattloom backtest`."""

import json
from datetime import date
from pathlib import Path

from deployments.commands.experiment import experiment
from deployments.terminal import say, show_table
from gan.table import PATH_MODELS
from schemas.settings import Settings
from tasks.evaluate.catalogue import PATH_SCORES


def backtest(
    file: Path, start: date | None, weeks: int | None, flags: list[Settings], *, as_json: bool
) -> int:
    flow = "flows.backtest:backtest"
    with experiment(flow, [file], len(PATH_MODELS), flags, start=start, weeks=weeks) as results:
        trained = results.outcomes[file].trained
    if as_json and trained:
        keys = [*PATH_SCORES, "weeks"]
        scores = {name: {key: job.scores[key] for key in keys} for name, job in trained.items()}
        print(json.dumps(scores))
    elif trained:
        origins = next(iter(trained.values())).weeks
        say(f"{len(origins)} weekly origins, from {origins[0].origin} to {origins[-1].origin}")
        show_table(
            ["Model", *PATH_SCORES.values()],
            [[name, *map(job.shown, PATH_SCORES)] for name, job in trained.items()],
        )
        say(
            "A lower CRPS is better. Ideal bands hold 0.90, and each kind of breach should be 0.05."
        )
    return results.status
