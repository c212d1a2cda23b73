"""The one place that names TensorFlow: its device, its threads, and compiling a step.

Importing this module sets TensorFlow's options but does not load it, which takes seconds.
"""

import functools
import os
from collections.abc import Callable, Sequence
from typing import Any

from numpy.typing import NDArray

os.environ.setdefault("KERAS_BACKEND", "tensorflow")
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")
# oneDNN doubles the speed of training's large products, but only adds overhead to a single step.
_ONEDNN_CHOICE = os.environ.get("TF_ENABLE_ONEDNN_OPTS")
os.environ["TF_ENABLE_ONEDNN_OPTS"] = _ONEDNN_CHOICE or "0"

Arrays = Sequence[NDArray[Any]]
Signature = Sequence[tuple[Sequence[int | None], str]]  # shape and dtype; None is any length


def tune_for_training(bfloat16: bool) -> None:
    """Call before anything else loads TensorFlow."""
    os.environ["TF_ENABLE_ONEDNN_OPTS"] = _ONEDNN_CHOICE or "1"
    if bfloat16:
        import tensorflow as tf

        tf.config.optimizer.set_experimental_options({"auto_mixed_precision_onednn_bfloat16": True})


@functools.cache
def default_device() -> str:
    """Where TensorFlow puts new weights: the first GPU that it sees, otherwise the CPU."""
    import tensorflow as tf

    return str(tf.DeviceSpec.from_string(tf.Variable(0.0).device).device_type)


def compile_function(
    function: Callable[..., Sequence[Any]], signature: Signature
) -> Callable[[Arrays], Arrays]:
    """Trace `function` once. No later batch size or length traces it again."""
    import tensorflow as tf

    specs = [tf.TensorSpec(shape, dtype) for shape, dtype in signature]
    graph = tf.function(function, autograph=False).get_concrete_function(*specs)

    def run(arrays: Arrays) -> Arrays:
        return [output.numpy() for output in graph(*map(tf.constant, arrays))]

    return run
