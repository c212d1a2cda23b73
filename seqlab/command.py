"""The `seqlab` command: it parses, calls core and prints. Slow imports wait until needed."""

import json
import os
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

import seqlab
from core.engines import runtime
from core.errors import Refusal
from core.tasks import options
from seqlab.task_commands import Json, Overwrite, task_command

command = typer.Typer(
    help="Try small text models and see how they work. With no command, serve the page.",
    add_completion=False,
    pretty_exceptions_enable=False,
)

ExtraModels = Annotated[Path | None, Option("--models", help="A folder with more models.")]
OwnLessons = Annotated[
    list[Path] | None,
    Option("--lesson", exists=True, dir_okay=False, help="A lesson file of your own."),
]
DATA_HELP = "One file, or a folder with the recipe's files."


@command.command()
def serve(
    host: Annotated[str, Option(help="0.0.0.0 lets other devices in.")] = "127.0.0.1",
    port: Annotated[
        int | None, Option(min=1, max=65535, help="Else 7860 or the next free.")
    ] = None,
    share: Annotated[bool, Option("--share", help="Open a public Gradio tunnel.")] = False,
    models: ExtraModels = None,
    password: Annotated[str | None, Option(help="Ask for it. Or set SEQLAB_PASSWORD.")] = None,
    no_train: Annotated[bool, Option("--no-train", help="Turn the Train tab off.")] = False,
    pretrained: Annotated[
        bool, Option("--pretrained", help="Compare with large models from huggingface.co.")
    ] = False,
    pretrained_from: Annotated[
        Path | None,
        Option(exists=True, file_okay=False, resolve_path=True, help="The same, from a folder."),
    ] = None,
    lessons: OwnLessons = None,
) -> None:
    """Serve the page and the HTTP API."""
    import app
    from core.pretrained.answering import check_setup

    if pretrained or pretrained_from:
        check_setup(pretrained_from)
    large = pretrained_from or pretrained
    app.serve(host, port, share, models, password, no_train, large, lessons or ())


for name, (asked, task) in options.CALLS.items():
    command.command(name)(task_command(name, asked, task))


@command.command()
def train(
    context: typer.Context,
    recipe: Annotated[str, Argument(help="my-lyrics, my-lines, a model's name, or a TOML file.")],
    out: Annotated[Path, Option(help="The model folder to make.")],
    data: Annotated[Path | None, Option(exists=True, help=DATA_HELP)] = None,
    source_column: Annotated[str | None, Option(help="The column of inputs.")] = None,
    target_column: Annotated[str | None, Option(help="The column of answers or lines.")] = None,
    epochs: Annotated[int | None, Option(min=1, help="Epochs of each stage.")] = None,
    seed: Annotated[int | None, Option(min=0, max=2**31 - 1)] = None,
    all_rows: Annotated[bool, Option("--all-rows", help="Hold out and filter nothing.")] = False,
    bfloat16: Annotated[bool, Option("--bfloat16", help="Faster on recent server CPUs.")] = False,
    stop_after: Annotated[
        Literal["prepare", "teach", "fit"] | None, Option(help="End early.")
    ] = None,
    restart: Annotated[bool, Option("--restart", help="Discard an unfinished run.")] = False,
    overwrite: Overwrite = False,
) -> None:
    """Train a model. After an interruption, the same command resumes."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    columns = ("{task.description}", BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    with Progress(*columns, console=console, transient=True) as progress:
        bar = progress.add_task("Working", total=1)

        def show(done: float, loss: float) -> None:
            progress.update(bar, completed=done, description=f"Loss {loss:.3f}")

        seqlab.train(**context.params, say=console.print, on_batch=show)


@command.command()
def evaluate(
    model: Annotated[str, Argument(help="A shipped model's name, or a model folder.")],
    data: Annotated[Path, Option(exists=True, help=DATA_HELP)],
    split: Annotated[Literal["test", "valid"], Option(help="Of a data folder.")] = "test",
    as_json: Json = False,
) -> None:
    """Measure a model beside simple baselines."""
    from core.models.card import figure_tables

    figures = seqlab.evaluate(model, data=data, split=split)
    print("\n".join(f.model_dump_json() for f in figures) if as_json else figure_tables(figures))


@command.command()
def models(models: ExtraModels = None, as_json: Json = False) -> None:
    """List the models."""
    from core.models.library import Library

    manifests, faults = Library(models).manifests()
    for name, manifest in manifests.items():
        task, size, description = (
            manifest.model.task,
            manifest.parameters,
            manifest.model.description,
        )
        row = {"name": name, "task": task, "parameters": size, "description": description}
        print(json.dumps(row) if as_json else f"{name:21} {task:10} {size:>9,}  {description}")
    if faults:
        raise Refusal("\n".join(faults))


@command.command()
def check(
    device: Annotated[str | None, Option(help="Such as GPU:0; else the best there is.")] = None,
) -> None:
    """Compare TensorFlow's answers and times, on a GPU or a CPU, with NumPy's."""
    from core.tasks.device_check import compare_engines

    agree = True
    for comparison in compare_engines(device and device.upper()):
        print(comparison, flush=True)
        agree &= comparison.agrees
    if not agree:
        raise Refusal("The two engines do not agree.")


@command.command()
def export(
    folder: Annotated[Path, Argument(help="A new folder, or an earlier export.")],
    models: ExtraModels = None,
    lessons: OwnLessons = None,
) -> None:
    """Write a static site that runs SeqLab in the visitor's browser."""
    try:
        from demos.browser.export import export as write_site
    except ModuleNotFoundError as error:
        raise Refusal("Exporting needs an extra. In a clone: pip install '.[export]'") from error

    write_site(folder, models, tell=partial(print, file=sys.stderr), lessons=lessons or ())


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if not arguments or (arguments[0].startswith("-") and arguments[0] != "--help"):
        arguments.insert(0, "serve")
    for stream in (sys.stdout, sys.stderr):  # a pipe on Windows would refuse Hangul
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    runtime.collect_garbage_less()
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # or it searches every installed package
    try:
        command(arguments, prog_name="seqlab")
    except (Refusal, OSError) as error:
        sys.exit(str(error))
