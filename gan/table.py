"""The model table. It imports only the standard library, because `--help` reads it."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self


class TrainingError(Exception):
    """A model could not be trained. The message holds no readings."""


@dataclass(frozen=True)
class Training:
    """How to train. None stands for the row's own default; a row ignores what it has no use for."""

    seed: int = 0
    raw_range: bool = False
    country: str | None = None  # whose public holidays count
    attributes: tuple[int, ...] = ()  # a number for each series, such as its tariff
    epochs: int | None = None
    batch_size: int | None = None
    latent_size: int | None = None
    critic_steps: int | None = None
    penalty_weight: float | None = None


@dataclass(frozen=True)
class Row:
    """A model. `family` names the module that fits and samples it, imported on first use."""

    family: ClassVar[str]
    dated: ClassVar[bool] = False  # follows the calendar and meters' attributes
    summary: str
    source: str

    def overridden(self, training: Training) -> Self:
        """Return this row with the settings that `training` gives in place of its own."""
        given = {
            name: value
            for name, value in vars(training).items()
            if value is not None and hasattr(self, name)
        }
        return replace(self, **given)


@dataclass(frozen=True)
class Copula(Row):
    family: ClassVar[str] = "gan.copula"


@dataclass(frozen=True)
class Gan(Row):
    """A GAN. Each part is named as in its module; the defaults are the load paper's Table 5."""

    family: ClassVar[str] = "gan.adversarial"
    generator: str  # gan.generators
    critic: str  # gan.critics
    loss: str  # gan.losses
    penalty: str | None = None  # gan.penalties
    optimiser: str = "adam"  # gan.optimisers
    scaling: str = "min_max"  # gan.scaling
    learning_rate: float = 2e-4
    averaged_share: float = 0.2  # the kept generator is the mean over this last part of training
    epochs: int = 1000
    batch_size: int = 128
    latent_size: int = 16
    critic_steps: int = 10
    penalty_weight: float = 2.0


@dataclass(frozen=True)
class Loom(Row):
    family: ClassVar[str] = "gan.loom.family"
    dated: ClassVar[bool] = True
    width: int = 64
    batch_size: int = 256
    epochs: int | None = None  # at most, before the days set aside join in
    learning_rate: float = 3e-3
    dropout: float = 0.35
    noise: float = 0.15  # on the standardised inputs
    decay: float = 3000


MODELS: dict[str, Row] = {
    "loom": Loom(summary="A next-step generator of dated, unbroken series", source="Wattloom"),
    "vanilla-gan": Gan(
        summary="Dense networks with the cross-entropy loss",
        source="load paper, Table 2",
        generator="dense",
        critic="dense_wide",
        loss="cross_entropy",
        critic_steps=1,
    ),
    "dense-wgan-gp": Gan(
        summary="Dense networks with the Wasserstein loss and a gradient penalty",
        source="load paper, Table 3",
        generator="dense_deep",
        critic="dense_narrow",
        loss="wasserstein",
        penalty="interpolated_gradient",
    ),
    "conv1d-gan": Gan(
        summary="Convolutional networks with the cross-entropy loss",
        source="load paper, Table 4",
        generator="convolutional",
        critic="convolutional",
        loss="cross_entropy",
        critic_steps=1,
    ),
    "conv1d-wgan-gp": Gan(
        summary="Convolutional networks with the Wasserstein loss and a gradient penalty",
        source="load paper, section 2.6 and Table 5",
        generator="convolutional",
        critic="convolutional",
        averaged_share=0.6,
        loss="wasserstein",
        penalty="interpolated_gradient",
    ),
    "copula": Copula(
        summary="Each interval's own distribution, joined by a Gaussian copula",
        source="baseline",
    ),
}

# The slowest comes first, so that it starts first.
DEFAULT_MODELS = {
    "load": ["conv1d-wgan-gp", "loom", "copula"],
    "price": ["conv1d-wgan-gp", "loom", "copula"],
}
