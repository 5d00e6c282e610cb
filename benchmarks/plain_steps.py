"""A row's own networks under plain `tf.function` steps: the reference for the trainer's speed."""

import numpy as np
import tensorflow as tf

from gan.data import Floats
from gan.table import Gan
from gan.trainer import Batch, Trainer


class PlainTrainer(Trainer):
    """Makes one graph call for each step, without XLA."""

    def __init__(self, row: Gan, days: Floats, classes: Floats, rng: np.random.Generator) -> None:
        super().__init__(row, days, classes, rng)
        self._plain_critic = tf.function(self.critic_step, autograph=False)
        self._plain_generator = tf.function(self.generator_step, autograph=False)
        self.run_epoch = self._step_by_step

    def _step_by_step(self, rounds: Batch) -> tf.Tensor:
        for parts in zip(*rounds, strict=True):
            *for_critic, for_generator = (Batch(*step) for step in zip(*parts, strict=True))
            for batch in for_critic:
                critic = self._plain_critic(batch)
            generator = self._plain_generator(for_generator)
        return tf.stack([critic, generator])
