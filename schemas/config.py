"""wattloom.toml: the settings of all datasets, and how flags and defaults apply to them."""

import os
import tomllib
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator

from schemas.errors import InputError
from schemas.settings import (
    Compute,
    Dataset,
    Freshness,
    Modelling,
    Publishing,
    Settings,
    Stores,
    Zone,
    is_path,
)

CONFIG_VARIABLE = "WATTLOOM_CONFIG"
CONFIG_FILE = Path("wattloom.toml")
PATHS = "-paths"


def _usable_name(name: str) -> str:
    folder_like = name.isprintable() and name == name.strip() and not set(name) & set("/\\")
    if not (folder_like and 0 < len(name) <= 80) or name.startswith(".") or name == "index.html":
        raise ValueError("a dataset's name is a folder name of 1 to 80 characters, without slashes")
    return name


DatasetName = Annotated[str, AfterValidator(_usable_name)]


class Config(Stores, Compute, Publishing, Freshness, Modelling):
    """wattloom.toml. Modelling keys at the top are defaults for every dataset."""

    cron: str = "30 2 * * *"
    """When `wattloom serve` regenerates."""
    cron_timezone: Zone = "UTC"
    datasets: dict[DatasetName, Dataset] = {}

    @classmethod
    def unknown_key(cls, key: str) -> str:
        if key in cls.model_fields:
            return "it belongs at the top of the file, above the first dataset"
        if key in Dataset.model_fields:
            return "it belongs in a dataset's table"
        near = get_close_matches(key, [*cls.model_fields, *Dataset.model_fields], 1)
        return f"unknown key; did you mean {near[0]}?" if near else "unknown key"

    def resolved(self, *flags: Settings) -> Self:
        """Apply flags over each dataset's own keys, and those over the defaults."""
        given = {key: value for group in flags for key, value in group.given().items()}
        shared = _part(self.given(), Modelling)
        datasets = {
            name: shared | dataset.given() | _part(given, Dataset)
            for name, dataset in self.datasets.items()
        }
        named = {
            name.removesuffix(PATHS) + PATHS if keys.get("horizon") else name: keys
            for name, keys in datasets.items()
        }
        if len(named) < len(datasets):
            raise InputError(
                f"a dataset with a horizon is called NAME{PATHS}, and that name is taken"
            )
        return self.parse(self.given() | _part(given, Config) | {"datasets": named})

    def only(self, datasets: dict[str, Dataset]) -> Self:
        return self.parse(self.given() | {"datasets": datasets})


def _part(values: dict[str, Any], group: type[Settings]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if key in group.model_fields}


def load_config(path: Path | None) -> Config:
    """Read the config, whose relative paths start at its own folder. The default may be absent."""
    if path is None and not CONFIG_FILE.exists():
        return Config()
    path = path or CONFIG_FILE
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except ValueError as error:
        raise InputError(f"{path}: not valid TOML: {error}") from None
    config = Config.parse(values, f"{path}: ")

    def anchored(location: str) -> str:
        if file := location.partition("sqlite:///")[2]:
            return f"sqlite:///{Path(anchored(file)).resolve()}"
        return str(path.parent / Path(location).expanduser()) if is_path(location) else location

    datasets = {
        name: dataset.model_copy(update={"source": anchored(dataset.source)})
        for name, dataset in config.datasets.items()
    }
    stores = {"out": anchored(config.out), "private": anchored(config.private)}
    return config.model_copy(update={"datasets": datasets, **stores})


def _served_path() -> Path:
    return Path(os.environ.get(CONFIG_VARIABLE, CONFIG_FILE))


def serve_config(path: Path | None) -> Config:
    """Make it the config that flows read, here and in child processes, from any folder."""
    os.environ[CONFIG_VARIABLE] = str((path or _served_path()).resolve())
    return served_config()


def served_config() -> Config:
    path = _served_path().resolve()
    config = load_config(path).resolved()
    if not config.datasets:
        raise InputError(f"{path} lists no datasets")
    return config
