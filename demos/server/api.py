"""The HTTP API. Each endpoint returns what the command prints with `--json`."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable
from dataclasses import make_dataclass
from functools import partial
from typing import Any

import gradio as gr
from gradio.context import LocalContext

from core.errors import Refusal
from core.models.library import DEFAULTS
from core.models.spec import Task
from core.tasks import options
from demos.server import costs, inside
from demos.server.calls import hang_up
from demos.server.site import Site
from demos.tabs.request import Json


def build(site: Site, blocks: gr.Blocks) -> None:
    blocks.validate_inputs = _fill_in_defaults  # type: ignore[method-assign]
    for name, (asked, task) in options.CALLS.items():
        # The queue keeps a proxy from hanging up on a book, and `site` limits how many run.
        endpoint = _endpoint(site, name, asked, task)
        gr.api(endpoint, api_name=name, queue=task is None, concurrency_limit=None)


def _fill_in_defaults(block_fn: Any, inputs: list[Any]) -> None:
    """Gradio wants every value of a plain HTTP call, so a new option would break older callers."""
    inputs += [parameter.value for parameter in block_fn.inputs[len(inputs) :]]


def _endpoint(
    site: Site, name: str, asked: type[options.Options], task: Task | None
) -> Callable[..., Awaitable[object]]:
    """Gradio reads the parameters from the signature: the text, the model, and the options."""
    declared: dict[str, tuple[Any, Any]] = {"text": (str, inspect.Parameter.empty)}
    declared |= {"model": (str, DEFAULTS[task])} if task else {}
    declared |= {
        key: (field.annotation, field.default) for key, field in asked.model_fields.items()
    }

    async def endpoint(*values: Any) -> object:
        given = dict(zip(declared, values, strict=True))
        work = partial(inside.answer, name, task, given)
        try:
            result = await site.run(costs.of_task(name, given), work, _departure)
        except Refusal as refusal:
            return {"error": str(refusal)}
        # The same JSON. But Gradio would search a dict for files, and for a book hold up everyone.
        return make_dataclass("Result", result)(**result)

    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    endpoint.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [inspect.Parameter(key, kind, default=default) for key, (_, default) in declared.items()],
        return_annotation=Json,
    )
    endpoint.__annotations__ = {key: hint for key, (hint, _) in declared.items()} | {"return": Json}
    endpoint.__doc__ = asked.__doc__
    return endpoint


async def _departure() -> None:
    """A direct caller hangs up. One in Gradio's queue closes the stream that it listens to."""
    blocks, event_id = LocalContext.blocks.get(), LocalContext.event_id.get()
    if blocks and event_id:
        event = blocks._queue.event_ids_to_events[event_id]
        while event.alive:
            await asyncio.sleep(0.2)
    else:
        await hang_up(LocalContext.request.get())  # type: ignore[arg-type]
