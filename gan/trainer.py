"""The one training loop of every GAN."""

import math
from functools import partial

import numpy as np
import tensorflow as tf

from gan import critics, generators, losses, optimisers, penalties
from gan.data import Floats
from gan.family import Progress
from gan.network import Network
from gan.table import Gan, TrainingError

PROGRESS_REPORTS = 40


class Trainer:
    """The networks and optimisers of a row. All randomness comes from `rng`."""

    def __init__(self, row: Gan, steps: int, rng: np.random.Generator) -> None:
        self.row = row
        self.rng = rng
        self.generator = Network(getattr(generators, row.generator), steps, rng)
        self.critic = Network(getattr(critics, row.critic), steps, rng)
        self.generator.build(row.latent_size)
        self.critic.build(steps)
        optimiser = getattr(optimisers, row.optimiser)
        self._update_generator = optimiser(self.generator.trainable, row.learning_rate)
        self._update_critic = optimiser(self.critic.trainable, row.learning_rate)
        compiled = partial(tf.function, jit_compile=True, autograph=False)
        self._critic_step = compiled(self.critic_step)
        self._generator_step = compiled(self.generator_step)

    def train(self, days: Floats, progress: Progress) -> dict[str, list[float]]:
        """Train on scaled days (days, steps), and return each network's loss by epoch."""
        curves: dict[str, list[float]] = {"critic": [], "generator": []}
        epochs = self.row.epochs
        for epoch in range(1, epochs + 1):
            for name, loss in zip(curves, self._epoch(days), strict=True):
                if not math.isfinite(loss):
                    raise TrainingError(
                        f"the {name}'s loss is not finite in epoch {epoch}; "
                        "try another seed or other settings"
                    )
                curves[name].append(loss)
            if epoch % math.ceil(epochs / PROGRESS_REPORTS) == 0 or epoch == epochs:
                progress(epoch / epochs)
        return curves

    def _epoch(self, days: Floats) -> tuple[float, float]:
        """The load paper's Algorithm 1: the critic's steps, then one of the generator's."""
        critic = [self._critic_step(*self._batch(days)) for _ in range(self.row.critic_steps)]
        generator = self._generator_step(*self._batch(days))
        return sum(map(float, critic)) / len(critic), float(generator)

    def _batch(self, days: Floats):
        rng, size = self.rng, self.row.batch_size
        real = days[rng.integers(len(days), size=size)]
        noise = rng.standard_normal((size, self.row.latent_size), np.float32)
        return (
            real,
            noise,
            rng.random(real.shape, np.float32),
            rng.integers(2**32, size=3, dtype=np.uint32),
        )

    def losses(self, real, fake, keys):
        scores = [self.critic(x, training=True, key=keys[i]) for i, x in enumerate((real, fake))]
        return getattr(losses, self.row.loss)(*scores)

    def critic_step(self, real, noise, uniform, keys):
        fake = self.generator(noise, training=True)
        loss, _ = self.losses(real, fake, keys)
        if self.row.penalty:
            critic = partial(self.critic, training=True, key=keys[2])
            loss += self.row.penalty_weight * getattr(penalties, self.row.penalty)(
                critic, real, fake, uniform
            )
        self._update_critic(tf.gradients(loss, self.critic.trainable))
        return loss

    def generator_step(self, real, noise, uniform, keys):
        _, loss = self.losses(real, self.generator(noise, training=True), keys)
        self._update_generator(tf.gradients(loss, self.generator.trainable))
        return loss
