"""The one training loop of every GAN."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from gan import critics, generators, losses, optimisers, penalties
from gan.data import Floats, Ints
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
    classes: tf.Tensor  # (batch, day types), one-hot, of the real days and of the fake ones

    def at(self, index: int | tf.Tensor) -> "Batch":
        return Batch(*(tf.gather(part, index) for part in self))


class Trainer:
    """Trains a row on scaled `days` (days, steps) of one-hot `classes`, with `rng`'s randomness."""

    def __init__(self, row: Gan, days: Floats, classes: Floats, rng: np.random.Generator) -> None:
        steps, level = days.shape[1], float(days.mean())
        self.days = days
        self.classes = classes
        self.row = row
        self.rng = rng
        self.generator = Network(getattr(generators, row.generator), steps, rng, level=level)
        self.critic = Network(getattr(critics, row.critic), steps, rng)
        self.generator.build(row.latent_size)
        self.critic.build(steps)
        self.averaged = self.generator.arrays()
        optimiser = getattr(optimisers, row.optimiser)
        self._generator_descent = Descent(self.generator.trainable, optimiser, row.learning_rate)
        self._critic_descent = Descent(
            self.critic.trainable, optimiser, row.learning_rate, row.clip
        )
        self.run_epoch = tf.function(self._epoch, jit_compile=True, autograph=False)

    def train(self, progress: Progress) -> dict[str, list[float]]:
        """Return each network's loss by epoch, and leave the generator to keep in `averaged`."""
        curves: dict[str, list[float]] = {"critic": [], "generator": []}
        epochs = self.row.epochs
        for epoch in range(1, epochs + 1):
            means = self.run_epoch(self.draw_epoch()).numpy().tolist()
            for name, loss in zip(curves, means, strict=True):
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
        fake = self.generator(batch.noise, training=True, classes=batch.classes)
        loss, _ = self._losses(batch, fake)
        if self.row.penalty is None:
            return loss
        critic = partial(self.critic, training=True, key=batch.keys[2], classes=batch.classes)
        penalty = getattr(penalties, self.row.penalty)(critic, batch.real, fake, batch.uniform)
        return loss + self.row.penalty_weight * penalty

    def generator_loss(self, batch: Batch) -> tf.Tensor:
        fake = self.generator(batch.noise, training=True, classes=batch.classes)
        _, loss = self._losses(batch, fake)
        if self.row.orthogonal_weight is None:
            return loss
        return loss + self.row.orthogonal_weight * penalties.orthogonal(self.generator.weights)

    def critic_step(self, batch: Batch) -> tf.Tensor:
        loss = self.critic_loss(batch)
        self._critic_descent.step(loss)
        return loss

    def generator_step(self, batch: Batch) -> tf.Tensor:
        loss = self.generator_loss(batch)
        self._generator_descent.step(loss)
        return loss

    def draw_epoch(self) -> Batch:
        """Return an epoch's batches along the leading axes (rounds, steps of a round)."""
        rows = self._draw_rows()
        return Batch(
            real=self.days[rows],
            noise=self.rng.standard_normal((*rows.shape, self.row.latent_size), np.float32),
            uniform=self.rng.random((*rows.shape, self.days.shape[1]), np.float32),
            keys=self.rng.integers(2**32, size=(*rows.shape[:2], 3), dtype=np.uint32),
            classes=self.classes[rows],
        )

    def _draw_rows(self) -> Ints:
        count = len(self.days)
        steps = self.row.critic_steps + 1
        size = self.row.batch_size
        if self.row.epoch_days is None:
            return self.rng.integers(count, size=(1, steps, size))
        order = self.rng.choice(count, min(count, self.row.epoch_days), replace=False)
        # The last batch is filled from the first, because each shape is compiled anew.
        batches = np.resize(order, (math.ceil(len(order) / size), 1, size))
        return np.repeat(batches, steps, axis=1)

    def _losses(self, batch: Batch, fake: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        critic = partial(self.critic, training=True, key=batch.keys[0], classes=batch.classes)
        if self.row.joint_batch:
            # Batch norm of each kind apart would hide a wrong level or spread from the critic.
            days = tf.concat([batch.real, fake], 0)
            classes = tf.concat([batch.classes] * 2, 0)
            scores = tf.split(critic(days, classes=classes), 2)
        else:
            scores = critic(batch.real), critic(fake, key=batch.keys[1])
        both: tuple[tf.Tensor, tf.Tensor] = getattr(losses, self.row.loss)(*scores)
        return both

    def _average(self, epoch: int) -> None:
        """The generator circles its optimum, so an average of its weights beats the last ones."""
        first = min(int(self.row.epochs * (1 - self.row.averaged_share)), self.row.epochs - 1)
        if epoch <= first:
            return
        decay = 1 - 1 / (epoch - first)
        for name, weight in self.generator.arrays().items():
            self.averaged[name] = decay * self.averaged[name] + (1 - decay) * weight

    def _epoch(self, rounds: Batch) -> tf.Tensor:
        return _mean_over(self._round, rounds, rounds.real.shape[0], (2,))

    def _round(self, batches: Batch) -> tf.Tensor:
        """Take the critic's steps and then one of the generator's; return their two losses."""
        count = self.row.critic_steps
        critic = _mean_over(self.critic_step, batches, count, ())
        return tf.stack([critic, self.generator_step(batches.at(count))])


def _mean_over(
    step: Callable[[Batch], tf.Tensor], batches: Batch, count: int, shape: tuple[int, ...]
) -> tf.Tensor:
    """Take `step` on the first `count` batches in turn; return the mean of its results."""
    if count == 1:
        return step(batches.at(0))

    def body(index: tf.Tensor, total: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        return index + 1, total + step(batches.at(index))

    return tf.while_loop(lambda index, _: index < count, body, (0, tf.zeros(shape)))[1] / count
