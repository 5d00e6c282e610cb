"""Self-contained pages from the templates."""

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from schemas.records import Release
from tasks.arrays import unpack
from tasks.evaluate.load_tables import TABLE_1
from tasks.publish.store import Store
from tasks.report import charts

TEMPLATES = Environment(
    loader=PackageLoader("tasks.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
HISTOGRAM_HOURS = (3, 8, 13, 19)


def release_report(release: Release, private: Store) -> str:
    rng, unit = np.random.default_rng(0), release.manifest.unit or "Price"
    real = rng.permutation(unpack(private.read(release.data.key)).values)
    figures = {}
    for name, job in release.jobs.items():
        made = rng.permutation(unpack(private.read(job.sample_key)).values)
        figures[name] = {"Daily mean and 10–90% band": charts.daily_band(real, made, unit)}
        for hour in HISTOGRAM_HOURS:
            slot = hour * real.shape[1] // 24
            figures[name][f"Values at {hour:02}:00"] = charts.histogram(
                real[:, slot], made[:, slot], unit
            )
        figures[name]["t-SNE of days"] = charts.tsne(real, made)
        if job.losses:
            figures[name]["Training"] = charts.loss_curves(job.losses)
    return TEMPLATES.get_template("report.html").render(
        manifest=release.manifest, cleaning=release.data.cleaning, figures=figures, grades=TABLE_1
    )
