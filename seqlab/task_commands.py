"""The commands that answer texts. Their options are the task's own, and those for files."""

import inspect
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from threadpoolctl import threadpool_limits
from typer import Argument, Option

import seqlab
from core.engines import runtime
from core.files.batch import Answerer
from core.models.library import DEFAULTS
from core.models.spec import Task
from core.tasks.options import Options, kind_of
from seqlab.inputs import gather
from seqlab.report import Destination, report

Json = Annotated[bool, Option("--json", help="Print one JSON object a line, with the details.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace what is at --out.")]
MOST_THREADS = 4


def task_command(name: str, options: type[Options], task: Task | None) -> Callable[..., None]:
    """`task` is the kind of model that the command needs, if it needs one."""

    def run(
        text: Annotated[
            str | None, Argument(help="In its place: --file, or standard input.")
        ] = None,
        model: Annotated[str, Option(help="A shipped model's name, or a model folder.")] = (
            DEFAULTS[task] if task else ""
        ),
        file: Annotated[
            Path | None, Option(help="A document, or a .csv, .tsv or .xlsx table.")
        ] = None,
        column: Annotated[str | None, Option(help="The column's name or number.")] = None,
        reference: Annotated[str | None, Option(help="The column of right answers.")] = None,
        out: Annotated[Path | None, Option(help="Write the rows and results to this CSV.")] = None,
        overwrite: Overwrite = False,
        as_json: Json = False,
        **settings: Any,
    ) -> None:
        given = {option: value for option, value in settings.items() if value is not None}
        call = getattr(seqlab.load(model) if task else seqlab, name)
        call.each([], **given)  # a bad option is told once, and not for each row
        to = Destination(
            out, overwrite, as_json, lambda result: _shown(result, given, table.shape[0])
        )
        table = gather(task or name, text, file, column, reference)
        threads = min(runtime.cores(), MOST_THREADS) if task else 1
        answerer = Answerer(task or name, partial(call.each, **given), 256 if task else 1, threads)
        # Or BLAS would start threads inside each of ours. One also rounds as the server does.
        with threadpool_limits(1):
            report(table, answerer, to)

    unused = {"settings", "model" if task is None else "reference" if task == "next" else ""}
    first, *rest = (p for p in inspect.signature(run).parameters.values() if p.name not in unused)
    parameters = [first, *_parameters(options), *rest]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    run.__doc__ = options.__doc__
    return run


def _parameters(options: type[Options]) -> list[inspect.Parameter]:
    """Each is None unless it is given. The options model checks the values."""
    parameters = []
    for name, field in options.model_fields.items():
        kind = kind_of(field) if kind_of(field) in (int, float, bool) else str
        default = str(field.default) if field.default else False
        spelt = name.replace("_", "-")
        names = f"--{spelt}/--no-{spelt}" if field.default is True else f"--{spelt}"
        flag = Option(names, help=field.description, show_default=default)
        parameters.append(
            inspect.Parameter(
                name,
                inspect.Parameter.POSITIONAL_OR_KEYWORD,
                default=None,
                annotation=Annotated[kind | None, flag],
            )
        )
    return parameters


def _shown(result: Any, given: dict[str, Any], rows: int) -> str:
    """A result as plain text."""
    if hasattr(result, "candidates"):
        return "\t".join(f"{word.token} {word.probability:.1%}" for word in result.candidates)
    if hasattr(result, "perplexity"):
        words = (f"{word.token} {word.probability:.2%}" for word in result.tokens)
        return "\t".join([f"perplexity {result.output}", *words])
    if not hasattr(result, "summary"):
        return str(result.output)
    keywords = ", ".join(keyword.text for keyword in result.keywords)
    lines = [*result.summary, *([f"Keywords: {keywords}"] if given.get("keywords") else [])]
    return ("\n" if rows == 1 else " ").join(lines)  # many documents take one line each
