"""The HTTP API. Each endpoint returns what the command prints with `--json`."""

import inspect
from collections.abc import Awaitable, Callable
from typing import Any

import gradio as gr

import seqlab
from core.errors import Refusal
from core.models.library import DEFAULTS
from core.models.spec import Task
from core.tasks import options
from demos.server.site import Site
from demos.server.workers import Workers
from demos.tabs.request import Json, as_json

ENDPOINTS: dict[str, tuple[type[options.Options], Task | None]] = {
    "summarize": (options.SummarizeOptions, "summarize"),
    "translate": (options.TranslateOptions, "translate"),
    "next": (options.NextOptions, "next"),
    "generate": (options.GenerateOptions, "next"),
    "extract": (options.ExtractOptions, None),
}


def build(site: Site) -> None:
    for name, (asked, task) in ENDPOINTS.items():
        # The queue keeps a proxy from hanging up on a book, and `site` limits how many run.
        endpoint = _endpoint(site, name, asked, task)
        gr.api(endpoint, api_name=name, queue=task is None, concurrency_limit=None)


def _endpoint(
    site: Site, name: str, asked: type[options.Options], task: Task | None
) -> Callable[..., Awaitable[Json]]:
    """Gradio reads the parameters from the signature: the text, the model, and the options."""
    declared: dict[str, tuple[Any, Any]] = {"text": (str, inspect.Parameter.empty)}
    declared |= {"model": (str, DEFAULTS[task])} if task else {}
    declared |= {
        key: (field.annotation, field.default) for key, field in asked.model_fields.items()
    }

    async def endpoint(*values: Any) -> Json:
        given = dict(zip(declared, values, strict=True))
        if task is None:
            return await _json(site.workers_for(given["text"]), _extract, given)

        def with_model() -> Any:
            model = seqlab.Model(site.library.load(given.pop("model"), task))
            return _one(getattr(model, name), given)

        return await _json(site.short_calls, with_model)

    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    endpoint.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [inspect.Parameter(key, kind, default=default) for key, (_, default) in declared.items()],
        return_annotation=Json,
    )
    endpoint.__annotations__ = {key: hint for key, (hint, _) in declared.items()} | {"return": Json}
    endpoint.__doc__ = asked.__doc__
    return endpoint


def _extract(given: Json) -> Any:
    return _one(seqlab.extract, given)


def _one(call: Any, given: Json) -> Any:
    """A list in place of the text is refused, as one request is one text."""
    [answer] = call.each([given.pop("text")], **given)
    if isinstance(answer, Refusal):
        raise answer
    return answer


async def _json(workers: Workers, task: Callable[..., Any], *arguments: Any) -> Json:
    try:
        return await workers.run(as_json, task, *arguments)
    except Refusal as refusal:
        return {"error": str(refusal)}
