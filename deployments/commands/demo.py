"""`wattloom demo`."""

from pathlib import Path

from deployments.commands.run import run
from deployments.simulate import simulate_load
from deployments.terminal import say
from schemas.config import Config
from schemas.settings import Dataset

QUICK_MODELS = ["loom", "copula"]


def demo(folder: Path) -> int:
    source = folder / "simulated-home.csv"
    folder.mkdir(parents=True, exist_ok=True)
    simulate_load().to_csv(source, index=False)
    say(f"Simulated a year of one home's readings, none of them real: {source}")
    config = Config(
        out=str(folder / "synthetic"),
        private=str(folder / ".wattloom"),
        datasets={source.stem: Dataset(source=str(source), model=QUICK_MODELS, keep_history=False)},
    )
    return run(config, simulated=True)
