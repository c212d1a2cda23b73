"""The `seqlab` command: it parses, calls core and prints. Slow imports wait until needed."""

import json
import shlex
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Argument, Option

from core.engines import runtime
from core.errors import Refusal
from core.files.batch import Answerer
from core.files.inputs import gather
from seqlab.report import Destination, report

if TYPE_CHECKING:
    from core.models.model import Model
    from core.models.spec import Task

command = typer.Typer(
    help="Try small recurrent text models and see how they work. With no command, serve the page.",
    add_completion=False,
    pretty_exceptions_enable=False,
)

Text = Annotated[str | None, Argument(help="In its place: --file, or standard input.")]
File = Annotated[Path | None, Option(help="A text file, or a .csv, .tsv or .xlsx table.")]
Column = Annotated[str | None, Option(help="The table's column to read.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object a line, with the details.")]
ModelName = Annotated[str, Option(help="A shipped model's name, or a model folder.")]
Beam = Annotated[int | None, Option(help="The beam width; 1 is greedy.")]
ExtraModels = Annotated[Path | None, Option("--models", help="A folder with more models.")]
Out = Annotated[Path | None, Option(help="Write the rows and their results to this CSV file.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace what is at --out.")]
Reference = Annotated[str | None, Option(help="The column of right answers, to score against.")]
Penalty = Annotated[float | None, Option(help="Above 0, a beam favours longer answers.")]
Begin = Annotated[str, Option(help="Make the answer begin with these words.")]
Explain = Annotated[bool, Option("--explain", help="Add the alternatives and the tree to --json.")]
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
) -> None:
    """Serve the page and the HTTP API."""
    import app

    app.serve(host, port, share, models, password, no_train)


@command.command()
def summarize(
    text: Text = None,
    model: ModelName = "reviews",
    beam: Beam = None,
    length_penalty: Penalty = None,
    begin: Begin = "",
    verdict: Annotated[str | None, Option(help="negative, mixed or positive.")] = None,
    explain: Explain = False,
    file: File = None,
    column: Column = None,
    reference: Reference = None,
    out: Out = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Write a short title for an English review."""
    to = Destination(out, overwrite, as_json)
    table = gather("summarize", text, file, column, reference)
    report(table, _rewriter(model, "summarize", beam, length_penalty, begin, verdict, explain), to)


@command.command()
def translate(
    text: Text = None,
    model: ModelName = "ko-en",
    beam: Beam = None,
    length_penalty: Penalty = None,
    begin: Begin = "",
    explain: Explain = False,
    file: File = None,
    column: Column = None,
    reference: Reference = None,
    out: Out = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Translate Korean into English."""
    to = Destination(out, overwrite, as_json)
    table = gather("translate", text, file, column, reference)
    report(table, _rewriter(model, "translate", beam, length_penalty, begin, None, explain), to)


@command.command("next")
def next_words(
    text: Text = None,
    model: ModelName = "headlines-lstm",
    top: Annotated[int, Option(help="How many words to list.")] = 3,
    file: File = None,
    column: Column = None,
    out: Out = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """List the likeliest next words, with their probabilities."""
    from core.tasks.next_word import next_words

    def show(result: Any) -> str:
        return "\t".join(f"{word.token} {word.probability:.1%}" for word in result.candidates)

    to, table = Destination(out, overwrite, as_json, show), gather("next", text, file, column)
    answer = partial(next_words, _load(model, "next"), top=top)
    report(table, Answerer.one_by_one("next", answer), to)


@command.command()
def generate(
    text: Text = None,
    model: ModelName = "headlines-lstm",
    words: Annotated[int, Option(help="How many words, or Korean morphemes, to add.")] = 10,
    temperature: Annotated[float | None, Option(help="Above 0, draw words by chance.")] = None,
    seed: Annotated[int | None, Option(help="The same seed draws the same text.")] = None,
    top_k: Annotated[int | None, Option(help="Draw from the likeliest K words.")] = None,
    top_p: Annotated[float | None, Option(help="Draw from the words that add up to P.")] = None,
    beam: Beam = None,
    begin: Begin = "",
    explain: Explain = False,
    file: File = None,
    column: Column = None,
    out: Out = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Write on from the first words of a line. Greedy unless told otherwise."""
    from core.tasks.next_word import generate

    to, table = Destination(out, overwrite, as_json), gather("next", text, file, column)
    loaded = _load(model, "next")
    settings = (words, temperature, seed, top_k, top_p, beam, begin, explain)
    report(table, Answerer.one_by_one("next", lambda text: generate(loaded, text, *settings)), to)


@command.command()
def extract(
    text: Text = None,
    ratio: Annotated[float | None, Option(help="The share of sentences to keep; else 0.2.")] = None,
    words: Annotated[int | None, Option(help="About this many words. Wins over --ratio.")] = None,
    sentences: Annotated[int | None, Option(help="This many sentences. Wins over both.")] = None,
    ranking: Annotated[
        str, Option(help="default, or classic: the published TextRank.")
    ] = "default",
    language: Annotated[str, Option(help="auto tells English from Korean.")] = "auto",
    stop_words: Annotated[str, Option(help="More stop words, separated by commas.")] = "",
    keywords: Annotated[int | None, Option(help="List this many keywords too.")] = None,
    file: File = None,
    column: Column = None,
    reference: Reference = None,
    out: Out = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Pick the key sentences of a text with TextRank."""
    from core.tasks.extract import DEFAULT_KEYWORDS, extract

    def show(result: Any) -> str:
        listed = [f"Keywords: {', '.join(k.text for k in result.keywords)}"] if keywords else []
        # With many documents, each must stay on its own line.
        return ("\n" if table.shape[0] == 1 else " ").join([*result.summary, *listed])

    to = Destination(out, overwrite, as_json, show)
    table = gather("extract", text, file, column, reference)
    count = DEFAULT_KEYWORDS if keywords is None else keywords
    settings = (ratio, words, sentences, ranking, language, stop_words, count)
    report(table, Answerer.one_by_one("extract", lambda text: extract(text, *settings)), to)


@command.command()
def train(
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

    from core.training.recipe import load_recipe
    from core.training.train import train

    loaded = load_recipe(recipe).adjusted(epochs, seed, all_rows, source_column, target_column)
    out = out.resolve()
    # The card gets last names only, so that sharing a model tells nothing of its maker's folders.
    words = ["seqlab", "train", Path(recipe).name]
    flags: dict[str, object] = {
        "--data": data.resolve().name if data else "DATA",
        "--out": out.name,
    }
    flags |= {"--source-column": source_column, "--target-column": target_column}
    flags |= {"--epochs": epochs, "--seed": seed, "--all-rows": all_rows, "--bfloat16": bfloat16}
    for flag, value in flags.items():
        if value is not None and value is not False:
            words += [flag] if value is True else [flag, str(value)]
    runtime.tune_for_training(bfloat16)
    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    train(loaded, data, out, shlex.join(words), console, overwrite, restart, stop_after, bfloat16)


@command.command()
def evaluate(
    model: Annotated[str, Argument(help="A shipped model's name, or a model folder.")],
    data: Annotated[Path, Option(exists=True, help=DATA_HELP)],
    split: Annotated[Literal["test", "valid"], Option(help="Of a data folder.")] = "test",
    as_json: Json = False,
) -> None:
    """Measure a model beside simple baselines."""
    from core.models.card import figure_tables
    from core.models.folder import read_manifest
    from core.models.library import find_folder
    from core.models.model import Model
    from core.training.evaluate import evaluate
    from core.training.train import recipe_of

    folder = find_folder(model)
    figures = evaluate(Model.load(folder), recipe_of(read_manifest(folder)), data, split)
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
    device: Annotated[str, Option(help="CPU:1 tries the check out without a GPU.")] = "GPU:0",
) -> None:
    """Compare the answers and times on a GPU with those on the CPU."""
    from core.tasks.device_check import compare_with_cpu

    agree = True
    for comparison in compare_with_cpu(device.upper()):
        print(comparison, flush=True)
        agree &= comparison.agrees
    if not agree:
        raise Refusal("The two devices do not agree.")


def _load(name: str, task: "Task") -> "Model":
    from core.models.library import find_folder, for_task
    from core.models.model import Model

    return for_task(Model.load(find_folder(name)), task)


def _rewriter(name: str, task: "Task", *steering: Any) -> Answerer:
    from core.tasks.rewrite import Steering, rewrite_all

    answer_all = partial(rewrite_all, _load(name, task), steering=Steering(*steering))
    return Answerer(task, answer_all, threads=min(runtime.cores(), 4))


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if not arguments or (arguments[0].startswith("-") and arguments[0] != "--help"):
        arguments.insert(0, "serve")
    for stream in (sys.stdout, sys.stderr):  # a pipe on Windows would refuse Hangul
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    runtime.collect_garbage_less()
    try:
        command(arguments, prog_name="seqlab")
    except (Refusal, OSError) as error:
        sys.exit(str(error))
