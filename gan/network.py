"""A network is a plain function of a `Pass` and a batch, with the weights that it asks for."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import tensorflow as tf

from gan.calendar import DAY_TYPES
from gan.data import Floats
from gan.family import Arrays

Initialiser = Callable[[np.random.Generator, tuple[int, ...]], Floats]


@dataclass(frozen=True)
class Pass:
    """One run through a network: what its layers need besides their input."""

    network: "Network"
    training: bool
    key: tf.Tensor | None  # uint32 scalar from which dropout's masks follow
    classes: tf.Tensor | None = None  # (day types, batch), one-hot
    spectral: bool = False  # kernels are divided by their largest singular value


class Network:
    """Owns the weights of `body`. Each is made, or taken from `saved`, when first asked for."""

    def __init__(
        self,
        body: Callable[[Pass, tf.Tensor], tf.Tensor],
        steps: int,
        rng: np.random.Generator,
        *,
        level: float = 0.5,
        saved: Arrays | None = None,
    ) -> None:
        self.steps = steps  # a day
        self.level = level  # the mean of the scaled training days
        self.weights: dict[str, tf.Variable] = {}
        self._body = body
        self._rng = rng
        self._saved = saved

    def __call__(
        self,
        batch: tf.Tensor,
        *,
        training: bool = False,
        key: tf.Tensor | None = None,
        classes: tf.Tensor | None = None,
    ) -> tf.Tensor:
        """Run on (batch, features). The body sees and returns the batch as its last axis."""
        run = Pass(self, training, key, None if classes is None else tf.transpose(classes))
        return tf.transpose(self._body(run, tf.transpose(batch)))

    def build(self, width: int) -> "Network":
        """Make the weights, for inputs of shape (batch, width)."""
        # Traced, since running each operation eagerly for the first time is slower.
        tf.function(self.__call__, autograph=False).get_concrete_function(
            tf.zeros((1, width)), classes=tf.zeros((1, DAY_TYPES))
        )
        return self

    def weight(
        self, name: str, shape: tuple[int, ...], initialiser: Initialiser, *, trainable: bool = True
    ) -> tf.Variable:
        if name not in self.weights:
            start = initialiser(self._rng, shape) if self._saved is None else self._saved[name]
            with tf.init_scope():
                self.weights[name] = tf.Variable(start.astype(np.float32), trainable=trainable)
        return self.weights[name]

    @property
    def trainable(self) -> list[tf.Variable]:
        return [weight for weight in self.weights.values() if weight.trainable]

    def arrays(self) -> Arrays:
        return {name: weight.numpy() for name, weight in self.weights.items()}
