"""The one place that names TensorFlow: its devices, and serving a network from one of them."""

from collections.abc import Callable, Sequence
from typing import Any

from core.engines.keras_engine import Keras  # isort: skip  (sets TensorFlow's options first)
import numpy as np
import tensorflow as tf

from core.networks.arrays import Array
from core.networks.build import Blueprint
from core.networks.stepper import NetworkStepper


def multiply_in_bfloat16() -> None:
    tf.config.optimizer.set_experimental_options({"auto_mixed_precision_onednn_bfloat16": True})


def add_second_cpu() -> None:
    """`CPU:1` stands in for a GPU, to try out placement. Call before any model is loaded."""
    halves = [tf.config.LogicalDeviceConfiguration()] * 2
    tf.config.set_logical_device_configuration(tf.config.list_physical_devices("CPU")[0], halves)


def devices() -> list[str]:
    """Such as `GPU:0` and `CPU:0`, the best first."""
    found = [*tf.config.list_logical_devices("GPU"), *tf.config.list_logical_devices("CPU")]
    return [_short_name(device.name) for device in found]


def stepper_on(device: str, blueprint: Blueprint, weights: dict[str, Array]) -> NetworkStepper:
    # Recent GPUs would round to 10 bits as they multiply, and then disagree with a CPU.
    tf.config.experimental.enable_tensor_float_32_execution(False)
    with tf.device(device):
        placed = {name: tf.Variable(array, trainable=False) for name, array in weights.items()}
        network = blueprint.build(Keras(), placed)
    return NetworkStepper(network, _device_of(list(placed.values())), lambda f: Graph(f, device))


class Graph:
    """A function of NumPy arrays that runs on a device. It is traced once, for every length."""

    def __init__(self, function: Callable[..., Any], device: str) -> None:
        self.function, self.device = function, device
        self.traced: Any = None

    def __call__(self, *arrays: Any) -> Any:
        with tf.device(self.device):
            if self.traced is None:
                shapes = tf.nest.map_structure(_any_length, arrays)
                traced = tf.function(self.function, autograph=False)
                self.traced = traced.get_concrete_function(*shapes)
            results = self.traced(*tf.nest.map_structure(tf.convert_to_tensor, arrays))
        return tf.nest.map_structure(lambda x: x if x is None else np.array(x), results)


def _any_length(array: Array) -> tf.TensorSpec:
    """Only the last axis of real numbers is fixed: it is a layer's width."""
    width = array.shape[-1] if array.dtype.kind == "f" else None
    return tf.TensorSpec([*[None] * (array.ndim - 1), width], array.dtype)


def _device_of(tensors: Sequence[Array]) -> str:
    """Where they really are, whatever was asked for."""
    return ", ".join(sorted({_short_name(tensor.device) for tensor in tensors}))


def _short_name(device: str) -> str:
    return device.rpartition("device:")[2]
