"""The models. Arrays in, arrays out; the only package with TensorFlow."""
