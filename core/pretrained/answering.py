"""Put a question to a large model, which is loaded the first time and then kept."""

import functools
import logging
import time
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from core.errors import Refusal, attempt
from core.pretrained.catalog import MODELS, Answer, Question, Task

if TYPE_CHECKING:
    from core.pretrained.networks import Network

RETRY_SECONDS = 60  # or a whole queue would wait for one failing download after another
_failures: dict[tuple[Task, Path | None], tuple[float, Refusal]] = {}


def check_setup(folder: Path | None) -> None:
    """What can be told at the server's start, without loading anything."""
    if not (find_spec("torch") and find_spec("transformers")):
        raise Refusal("The large models need an extra. In a clone: pip install '.[pretrained]'")
    names = [published.name for published in MODELS.values()]
    if folder and not any((folder / name).is_dir() for name in names):
        raise Refusal("The folder holds none of these folders: {names}.", names=", ".join(names))


def answer(question: Question, folder: Path | None = None) -> Answer:
    network = _load_unless_it_just_failed(question.task, folder)
    started = time.perf_counter()
    output = network.answer(question)
    return Answer(output, network.parameters, time.perf_counter() - started)


def _load_unless_it_just_failed(task: Task, folder: Path | None) -> "Network":
    if (failure := _failures.get((task, folder))) and time.monotonic() < failure[0]:
        raise failure[1].with_traceback(None)
    if isinstance(network := attempt(_load, task, folder), Refusal):
        _failures[task, folder] = time.monotonic() + RETRY_SECONDS, network
        raise network
    return network


@functools.cache
def _load(task: Task, folder: Path | None) -> "Network":
    published = MODELS[task]
    try:
        from core.pretrained.networks import NETWORKS

        return NETWORKS[task](published.source(folder))
    except Exception as error:  # each library below has errors of its own
        # The reason may hold the server's paths, so it is for the log and not for a visitor.
        logging.getLogger(__name__).warning("%s did not load: %s", published.name, error)
        if folder:
            raise Refusal(
                "{name} could not be read from the server's folder.", name=published.name
            ) from error
        raise Refusal(
            "{name} could not be downloaded. Try again in a minute.", name=published.name
        ) from error
