"""TensorFlow's set-up for this process."""

from functools import cache

import tensorflow as tf


@cache
def grow_gpu_memory() -> None:
    """Take GPU memory as it is needed, so that jobs can share a card."""
    for gpu in tf.config.list_physical_devices("GPU"):
        try:
            tf.config.experimental.set_memory_growth(gpu, True)
        except RuntimeError:
            # The caller has already started TensorFlow, and its choice stands.
            return


def device_of(tensor: tf.Tensor) -> str:
    """Return the kind of device that holds `tensor`, such as "CPU" or "GPU"."""
    return str(tf.DeviceSpec.from_string(tensor.device).device_type)
