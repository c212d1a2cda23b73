"""The machine that the engines run on. Importing this sets TensorFlow's options, and no more."""

import atexit
import gc
import os
import shutil
from importlib.util import find_spec

os.environ.setdefault("KERAS_BACKEND", "tensorflow")
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")  # doubles the speed of large products


def cores() -> int:
    """Those that this process may use, which in a container can be fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def collect_garbage_less() -> None:
    """The libraries make many lasting objects, and Python would keep walking over them."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def has_tensorflow() -> bool:
    return find_spec("tensorflow") is not None


def has_keras_backend() -> bool:
    """TensorFlow, unless KERAS_BACKEND names JAX."""
    return find_spec(os.environ["KERAS_BACKEND"]) is not None


def may_have_gpu() -> bool:
    """Whether the `gpu` extra and a driver are there. Only TensorFlow can tell for sure."""
    return bool(find_spec("nvidia") and shutil.which("nvidia-smi")) and has_tensorflow()
