"""The GAN family: scale and train a row, and sample from its generator."""

from dataclasses import asdict

import numpy as np
import tensorflow as tf

from gan import generators, scaling
from gan.calendar import DAY_TYPES, day_types, weekdays
from gan.data import Dates, Days, Draw, Floats
from gan.device import device_of, grow_gpu_memory
from gan.family import Fitted, Progress, Sampler, Settings, under, within
from gan.network import Network
from gan.sampling import independent_days, seeded
from gan.table import Gan, Training
from gan.trainer import Trainer


def fit(row: Gan, days: Days, training: Training, progress: Progress) -> Fitted:
    grow_gpu_memory()
    row = row.overridden(training)
    steps = days.values.shape[1]
    scale: scaling.Scaling = getattr(scaling, row.scaling)
    scaler = scale.fit(days, training.raw_range)
    scaled = scale.forward(scaler, days.values).astype(np.float32)
    country = training.country if row.conditional else None
    trainer = Trainer(row, scaled, one_hot_day_types(days.dates, country), seeded(training.seed))
    losses = trainer.train(progress)
    return Fitted(
        under("scaling/", scaler) | under("generator/", trainer.averaged),
        _settings(row) | {"steps": steps} | ({"country": country} if country else {}),
        losses,
        device_of(trainer.generator.trainable[0]),
    )


def sampler(row: Gan, fitted: Fitted) -> Sampler:
    grow_gpu_memory()
    steps = int(fitted.settings["steps"])
    latent_size = int(fitted.settings["latent_size"])
    scale: scaling.Scaling = getattr(scaling, row.scaling)
    scaler = within("scaling/", fitted.arrays)
    weights = within("generator/", fitted.arrays)
    network = Network(getattr(generators, row.generator), steps, seeded(0), saved=weights)
    compiled = tf.function(network.build(latent_size).__call__, jit_compile=True, autograph=False)

    def generate(inputs: Floats) -> Floats:
        noise, classes = np.hsplit(inputs, [latent_size])
        return scale.inverse(scaler, compiled(noise, classes=classes).numpy())

    def sample(draw: Draw) -> Floats:
        classes = one_hot_day_types(draw.dates, str(fitted.settings.get("country", "")))
        return independent_days(draw, latent_size, steps, generate, classes)

    return sample


def one_hot_day_types(dates: Dates, country: str | None) -> Floats:
    return np.eye(DAY_TYPES, dtype=np.float32)[day_types(weekdays(dates, country))]


def _settings(row: Gan) -> Settings:
    unused = {"summary", "source"} | (set() if row.penalty else {"penalty_weight"})
    given = {name: value for name, value in asdict(row).items() if value is not None}
    return {name: value for name, value in given.items() if name not in unused}
