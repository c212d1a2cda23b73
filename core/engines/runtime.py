"""The one place that names TensorFlow: its devices, its threads, and compiling a step.

Importing this module sets TensorFlow's options but does not load it, which takes seconds.
"""

import atexit
import gc
import os
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any

os.environ.setdefault("KERAS_BACKEND", "tensorflow")
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")
# Decoding makes many small products. oneDNN and threads within a product only add overhead there.
_FOR_DECODING = {"TF_ENABLE_ONEDNN_OPTS": "0", "TF_NUM_INTRAOP_THREADS": "1"}
_OURS_TO_SET = [name for name in _FOR_DECODING if name not in os.environ]
os.environ.update({name: _FOR_DECODING[name] for name in _OURS_TO_SET})

Signature = Sequence[tuple[Sequence[int | None], str]]  # shape and dtype; None is any length


def cores() -> int:
    """Those that this process may use, which in a container can be fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def collect_garbage_less() -> None:
    """The libraries make a million lasting objects, and Python would keep walking over them."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def tune_for_training(bfloat16: bool) -> None:
    """Call before anything else loads TensorFlow."""
    for name in _OURS_TO_SET:
        os.environ.pop(name, None)
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")  # doubles the speed of large products
    if bfloat16:
        import tensorflow as tf

        tf.config.optimizer.set_experimental_options({"auto_mixed_precision_onednn_bfloat16": True})


def add_second_cpu() -> None:
    """`CPU:1` stands in for a GPU, to try out placement. Call before any model is loaded."""
    import tensorflow as tf

    halves = [tf.config.LogicalDeviceConfiguration()] * 2
    tf.config.set_logical_device_configuration(tf.config.list_physical_devices("CPU")[0], halves)


def devices() -> list[str]:
    """Such as `GPU:0` and `CPU:0`, the best first."""
    import tensorflow as tf

    found = [*tf.config.list_logical_devices("GPU"), *tf.config.list_logical_devices("CPU")]
    return [_short_name(device.name) for device in found]


def on(device: str) -> AbstractContextManager[None]:
    import tensorflow as tf

    scope: AbstractContextManager[None] = tf.device(device)
    return scope


def device_of(weights: Sequence[Any]) -> str:
    """Where Keras weights really are, whatever was asked for."""
    return ", ".join(sorted({_short_name(weight.value.device) for weight in weights}))


def _short_name(device: str) -> str:
    return device.rpartition("device:")[2]


def compile_function(
    function: Callable[..., list[Any]], signature: Signature, device: str, is_lasting: bool
) -> Callable[..., list[Any]]:
    """Trace `function` once. No later batch size or length traces it again."""
    import tensorflow as tf

    def placed(*tensors: Any) -> list[Any]:
        with tf.device(device):
            return function(*tensors)

    specs = [tf.TensorSpec(shape, dtype) for shape, dtype in signature]
    graph = tf.function(placed, autograph=False).get_concrete_function(*specs)
    if not is_lasting:  # TensorFlow never frees what it builds for the faster call below
        return lambda *arrays: list(graph(*arrays))
    weights, types = graph.captured_inputs, [output.dtype for output in graph.outputs]

    def call(*arrays: Any) -> list[Any]:
        # As one operation, the graph runs on this thread. Calling it as a function would check
        # the arguments in Python and wake another thread, which take as long as a small step.
        return list(
            tf.raw_ops.StatefulPartitionedCall(args=[*arrays, *weights], Tout=types, f=graph)
        )

    return call
