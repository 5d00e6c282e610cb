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
    horizon: int | None = None  # days; the model is to continue a history of prices
    floor: float | None = None
    cap: float | None = None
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
    series: ClassVar[bool] = True  # makes series of any dates
    paths: ClassVar[str | None] = None  # the module that continues a history, if it can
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
    clip: float | None = None  # the bound on each of the critic's weights
    orthogonal_weight: float | None = None  # of the regulariser on the generator's kernels
    conditional: bool = False  # both networks are told the day type
    joint_batch: bool = False  # the critic sees real and fake days in one batch
    epoch_days: int | None = None  # an epoch passes over at most so many days; None: one round


@dataclass(frozen=True)
class PriceGan(Gan):
    """A GAN whose defaults are the price paper's DCGAN."""

    generator: str = "transposed"
    critic: str = "strided_normalised"
    loss: str = "cross_entropy"
    scaling: str = "quantile"
    learning_rate: float = 1e-4
    averaged_share: float = 0.3
    batch_size: int = 32
    critic_steps: int = 1
    penalty_weight: float = 10.0
    joint_batch: bool = True
    epoch_days: int | None = 1024


@dataclass(frozen=True)
class Bootstrap(Row):
    paths: ClassVar[str] = "gan.bootstrap"
    series: ClassVar[bool] = False


@dataclass(frozen=True)
class Loom(Row):
    family: ClassVar[str] = "gan.loom.series"
    paths: ClassVar[str] = "gan.loom.paths"
    dated: ClassVar[bool] = True
    width: int = 64  # of the hidden layers, a multiple of four
    batch_size: int = 256
    epochs: int | None = None  # at most, before the days set aside join in
    learning_rate: float = 3e-3
    dropout: float = 0.35  # on little data
    noise: float = 0.15  # on the standardised inputs
    decay: float = 3000


PRICE_PAPER = "price paper, section 3.2"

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
    "dcgan": PriceGan(
        summary="Transposed and strided convolutions with batch norm", source=PRICE_PAPER
    ),
    "lsgan": PriceGan(
        summary="The least-squares loss",
        source=PRICE_PAPER,
        critic="strided",
        loss="least_squares",
    ),
    "sagan": PriceGan(
        summary="Self-attention and spectral norm",
        source=PRICE_PAPER,
        generator="attentive",
        critic="attentive",
        critic_steps=2,
    ),
    "wgan": PriceGan(
        summary="The Wasserstein loss with clipped weights",
        source=PRICE_PAPER,
        loss="wasserstein",
        optimiser="rmsprop",
        learning_rate=5e-5,
        clip=0.01,
        critic_steps=3,
    ),
    "wgan-gp": PriceGan(
        summary="The Wasserstein loss with a gradient penalty",
        source=PRICE_PAPER,
        critic="strided",
        loss="wasserstein",
        penalty="interpolated_gradient",
        optimiser="adam_short_memory",
        critic_steps=3,
    ),
    "dragan": PriceGan(
        summary="A gradient penalty around perturbed real days",
        source=PRICE_PAPER,
        critic="strided",
        penalty="perturbed_gradient",
        penalty_weight=0.25,
        optimiser="adam_short_memory",
    ),
    "ragan": PriceGan(
        summary="The relativistic average cross-entropy loss",
        source=PRICE_PAPER,
        loss="relativistic_cross_entropy",
    ),
    "ralsgan": PriceGan(
        summary="The relativistic average least-squares loss",
        source=PRICE_PAPER,
        loss="relativistic_least_squares",
    ),
    "ylgan": PriceGan(
        summary="SAGAN with sparse local attention",
        source=PRICE_PAPER,
        generator="locally_attentive",
        critic="locally_attentive",
        critic_steps=2,
    ),
    "biggan": PriceGan(
        summary="Residual networks conditioned on the day type",
        source=PRICE_PAPER,
        generator="residual",
        critic="residual",
        optimiser="adam_no_momentum",
        critic_steps=2,
        conditional=True,
    ),
    "biggan-deep": PriceGan(
        summary="BigGAN with bottleneck blocks and orthogonal regularisation",
        source=PRICE_PAPER,
        generator="bottleneck",
        critic="bottleneck",
        optimiser="adam_no_momentum",
        critic_steps=2,
        conditional=True,
        orthogonal_weight=1e-4,
    ),
    "transgan": PriceGan(
        summary="Transformers with no convolution",
        source=PRICE_PAPER,
        generator="transformer",
        critic="transformer",
        critic_steps=2,
        optimiser="adam_no_momentum",
    ),
    "bootstrap": Bootstrap(
        summary="Price paths from the last 28 days of each type", source="baseline"
    ),
    "copula": Copula(
        summary="Each interval's own distribution, joined by a Gaussian copula",
        source="baseline",
    ),
}

# The slowest comes first, so that it starts first.
PATH_MODELS = ["loom", "bootstrap"]
DEFAULT_MODELS = {
    "load": ["conv1d-wgan-gp", "loom", "copula"],
    "price": ["dragan", "loom", "copula"],
}
