"""`wattloom sample`."""

from pathlib import Path

from deployments.environment import prepare_environment
from schemas.settings import Sampling, Stores
from tasks.storage.pair import open_stores
from tasks.train.sample import sample as draw


def sample(dataset: str, options: Sampling, stores: Stores, to: Path) -> None:
    prepare_environment()
    _, private = open_stores(stores)
    drawn = draw(private, dataset, options, to)
    print(f"Wrote {to} from {drawn.model}.", *drawn.notes, sep="\n")
