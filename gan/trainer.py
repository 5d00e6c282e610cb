"""The one training loop of every GAN."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from gan import critics, generators, losses, optimisers, penalties
from gan.data import Floats
from gan.family import Progress
from gan.network import Network
from gan.optimisers import Descent
from gan.table import Gan, TrainingError

PROGRESS_REPORTS = 40


class Batch(NamedTuple):
    """The data and the randomness of one step, or of several along a leading axis."""

    real: tf.Tensor  # (batch, steps)
    noise: tf.Tensor  # (batch, latent), normal
    uniform: tf.Tensor  # (batch, steps), for the penalty
    keys: tf.Tensor  # (3,), uint32, for dropout: real days, fake days, the penalty


class Trainer:
    """Trains a row on scaled `days` (days, steps). All randomness comes from `rng`."""

    def __init__(self, row: Gan, days: Floats, rng: np.random.Generator) -> None:
        steps, level = days.shape[1], float(days.mean())
        self.days = days
        self.row = row
        self.rng = rng
        self.generator = Network(getattr(generators, row.generator), steps, rng, level=level)
        self.critic = Network(getattr(critics, row.critic), steps, rng)
        self.generator.build(row.latent_size)
        self.critic.build(steps)
        self.averaged = self.generator.arrays()
        optimiser = getattr(optimisers, row.optimiser)
        self._generator_descent = Descent(self.generator.trainable, optimiser, row.learning_rate)
        self._critic_descent = Descent(self.critic.trainable, optimiser, row.learning_rate)
        self._compiled_round = tf.function(self._round, jit_compile=True, autograph=False)

    def train(self, progress: Progress) -> dict[str, list[float]]:
        """Return each network's loss by epoch, and leave the generator to keep in `averaged`."""
        curves: dict[str, list[float]] = {"critic": [], "generator": []}
        epochs = self.row.epochs
        for epoch in range(1, epochs + 1):
            for name, loss in zip(curves, self._epoch(), strict=True):
                if not math.isfinite(loss):
                    raise TrainingError(
                        f"the {name}'s loss is not finite in epoch {epoch}; "
                        "try another seed or other settings"
                    )
                curves[name].append(loss)
            self._average(epoch)
            if epoch % math.ceil(epochs / PROGRESS_REPORTS) == 0 or epoch == epochs:
                progress(epoch / epochs)
        return curves

    def critic_loss(self, batch: Batch) -> tf.Tensor:
        fake = self.generator(batch.noise, training=True)
        loss, _ = self._losses(batch, fake)
        if self.row.penalty is None:
            return loss
        critic = partial(self.critic, training=True, key=batch.keys[2])
        penalty = getattr(penalties, self.row.penalty)(critic, batch.real, fake, batch.uniform)
        return loss + self.row.penalty_weight * penalty

    def generator_loss(self, batch: Batch) -> tf.Tensor:
        _, loss = self._losses(batch, self.generator(batch.noise, training=True))
        return loss

    def _losses(self, batch: Batch, fake: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        real_scores = self.critic(batch.real, training=True, key=batch.keys[0])
        fake_scores = self.critic(fake, training=True, key=batch.keys[1])
        both: tuple[tf.Tensor, tf.Tensor] = getattr(losses, self.row.loss)(real_scores, fake_scores)
        return both

    def _average(self, epoch: int) -> None:
        """The generator circles its optimum, so an average of its weights beats the last ones."""
        first = int(self.row.epochs * (1 - self.row.averaged_share))
        decay = 1 - 1 / max(1, epoch - first)
        for name, weight in self.generator.arrays().items():
            self.averaged[name] = decay * self.averaged[name] + (1 - decay) * weight

    def _epoch(self) -> list[float]:
        """An epoch is one round, as in the load paper's Algorithm 1."""
        days = self.days
        shape = (self.row.critic_steps + 1, self.row.batch_size)
        batches = Batch(
            real=days[self.rng.integers(len(days), size=shape)],
            noise=self.rng.standard_normal((*shape, self.row.latent_size), np.float32),
            uniform=self.rng.random((*shape, days.shape[1]), np.float32),
            keys=self.rng.integers(2**32, size=(shape[0], 3), dtype=np.uint32),
        )
        return [float(loss) for loss in self._compiled_round(batches).numpy()]

    def _round(self, batches: Batch) -> tf.Tensor:
        """Take the critic's steps and then one of the generator's; return their two losses."""
        count = self.row.critic_steps

        def critic_step(index: tf.Tensor, total: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            loss = self.critic_loss(Batch(*(tf.gather(part, index) for part in batches)))
            self._critic_descent.step(loss)
            return index + 1, total + loss

        _, total = tf.while_loop(lambda index, _: index < count, critic_step, (0, 0.0))
        loss = self.generator_loss(Batch(*(part[count] for part in batches)))
        self._generator_descent.step(loss)
        return tf.stack([total / count, loss])
