"""Training by likelihood, until days that are set aside stop getting likelier."""

import math
from dataclasses import asdict

import numpy as np
import tensorflow as tf

from gan.data import Floats, Ints
from gan.device import device_of, grow_gpu_memory
from gan.family import Fitted, Progress, Settings, under
from gan.layers import kept
from gan.loom import mixture
from gan.loom.examples import Examples
from gan.optimisers import Descent, adam
from gan.table import Loom, TrainingError

HARMONICS = 4
STEP_WEIGHT = 2.0
EPOCH_STEPS = 50
VALIDATION_ROWS = 16_384
PATIENCE = 12
LEAST_GAIN = 0.001
ROWS_PER_EPOCH = 1500  # more data earns more epochs, between these limits
FEWEST_EPOCHS, MOST_EPOCHS = 40, 400


def clock(steps: int) -> Floats:
    """(steps, features): waves that neighbouring steps share, and a switch for each step."""
    angles = 2 * np.pi * np.arange(1, HARMONICS + 1)[:, None] * np.arange(steps) / steps
    features = np.vstack([np.sin(angles), np.cos(angles), STEP_WEIGHT * np.eye(steps)])
    return features.T.astype(np.float32)


class Learner:
    """An epoch is a fixed number of steps in one compiled call."""

    def __init__(
        self, row: Loom, examples: Examples, clock: Floats, rng: np.random.Generator
    ) -> None:
        self.row, self.rng, self.table = row, rng, examples.table
        self.features, self.clock = examples.scaling.shape[1], clock
        anchors = self.table.shape[1] - self.features - 3
        self.averaged = mixture.initial(
            rng, self.features + self.clock.shape[1], row.width, anchors
        )
        self.weights = {name: tf.Variable(array) for name, array in self.averaged.items()}
        self.epochs = 0
        self._descent = Descent(
            list(self.weights.values()), lambda size, rate: adam(size, rate, 0.9), row.learning_rate
        )
        self._epoch = tf.function(self._steps, jit_compile=True, autograph=False)
        self._checked = tf.function(self._loss, jit_compile=True, autograph=False)

    def _loss(
        self, weights: mixture.Weights, rows: tf.Tensor, key: tf.Tensor | None = None
    ) -> tf.Tensor:
        """With a key, the inputs get noise and hidden units drop out."""
        row, columns = self.row, tf.transpose(rows)
        features, keep = columns[: self.features], 1.0
        clock = tf.transpose(tf.gather(self.clock, tf.cast(rows[:, -1], tf.int32)))
        if key is not None:
            features += tf.where(kept(key, "noise", features.shape, 0.5), row.noise, -row.noise)
            staying = kept(key, "hidden", (row.width, rows.shape[0]), row.dropout)
            keep = tf.where(staying, 1 / (1 - row.dropout), 0.0)
        found = mixture.predict(
            weights, tf.concat([features, clock], 0), columns[self.features : -3], keep
        )
        return tf.reduce_mean(mixture.surprisal(found, columns[-3], columns[-2]))

    def _steps(self, batches: tf.Tensor, keys: tf.Tensor, decay: tf.Tensor) -> tf.Tensor:
        def step(index: tf.Tensor, total: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            loss = self._loss(self.weights, batches[index], keys[index])
            self._descent.step(loss)
            for name in mixture.MATRICES:
                self.weights[name].assign(self.weights[name] * (1 - decay))
            return index + 1, total + loss

        return tf.while_loop(lambda index, _: index < EPOCH_STEPS, step, (0, 0.0))[1] / EPOCH_STEPS

    def epoch(self, rows: Ints) -> float:
        self.epochs += 1
        batches = self.table.take(self.rng.choice(rows, (EPOCH_STEPS, self.row.batch_size)), axis=0)
        keys = self.rng.integers(2**32, size=EPOCH_STEPS, dtype=np.uint32)
        # As a prior does, the decay matters less as the data grows.
        decay = np.float32(self.row.learning_rate * min(self.row.decay / len(rows), 2))
        loss = float(self._epoch(batches, keys, decay))
        if not math.isfinite(loss):
            raise TrainingError(f"the loss is not finite in epoch {self.epochs}; try another seed")
        share = 4 / (self.epochs + 3)
        self.averaged = {
            name: old + share * (self.weights[name].numpy() - old)
            for name, old in self.averaged.items()
        }
        return loss

    def check(self, table: Floats) -> float:
        return float(self._checked(self.averaged, table))


def train(
    row: Loom, examples: Examples, clock: Floats, rng: np.random.Generator, progress: Progress
) -> Fitted:
    """`clock` holds the inputs that each step of the day adds."""
    grow_gpu_memory()
    learner = Learner(row, examples, clock, rng)
    rows = np.flatnonzero(~examples.validation)
    aside = examples.table[rng.permutation(np.flatnonzero(examples.validation))[:VALIDATION_ROWS]]
    curves: dict[str, list[float]] = {"training": [], "validation": []}
    most = row.epochs or int(np.clip(len(rows) // ROWS_PER_EPOCH, FEWEST_EPOCHS, MOST_EPOCHS))
    best, best_epoch = math.inf, 0
    while learner.epochs < most and learner.epochs - best_epoch < max(PATIENCE, best_epoch // 4):
        curves["training"].append(learner.epoch(rows))
        curves["validation"].append(loss := learner.check(aside))
        if loss < best - LEAST_GAIN:
            best, best_epoch = loss, learner.epochs
        progress(learner.epochs / most / 2)
    # The days set aside have told how long to train, and a small dataset cannot spare them.
    rows, stopped = np.arange(len(examples.table)), learner.epochs
    for epoch in range(1, stopped + 1):
        learner.epoch(rows)
        progress(0.5 + epoch / stopped / 2)
    settings: Settings = {
        name: value for name, value in asdict(row).items() if isinstance(value, int | float)
    }
    return Fitted(
        under("network/", learner.averaged) | {"scaling": examples.scaling, "clock": clock},
        settings | {"epochs": learner.epochs, "steps": examples.steps},
        curves,
        device_of(learner.weights["out"]),
    )
