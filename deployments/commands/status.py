"""`wattloom status`."""

from datetime import UTC, datetime, timedelta

from deployments.terminal import complain, show_table
from schemas.config import Config
from tasks.evaluate.catalogue import headline
from tasks.storage.history import latest_manifest
from tasks.storage.store import open_store


def status(config: Config) -> int:
    """Show the config's datasets, or all that the public store has if it lists none."""
    out, rows, faults = open_store(config.out), [], []
    for name in config.datasets or out.folders(""):
        if not (latest := latest_manifest(out, name)):
            faults += [f"{name} has no release"] if config.datasets else []
            continue
        manifest = latest[0]
        hours = (datetime.now(UTC) - manifest.created) / timedelta(hours=1)
        best = manifest.models[str(manifest.best)]
        scores = ", ".join(
            f"{title} {best.scores[key]:.2f}" for key, title in list(headline(manifest).items())[:2]
        )
        rows.append([name, manifest.release, f"{hours:.1f} h", str(manifest.best), scores])
        if hours > config.max_age_hours:
            faults.append(
                f"{name} is {hours:.1f} hours old, and max_age_hours is {config.max_age_hours:g}"
            )
    if rows:
        show_table(["Dataset", "Release", "Age", "Best", "Scores"], rows)
    elif not faults:
        faults.append(f"{out.location} has no releases")
    for fault in faults:
        complain(fault)
    return 1 if faults else 0
