"""A model's card, written from its model.json alone."""

from collections.abc import Sequence

from core.models.folder import LENGTH_PLOT, LOSS_PLOT, Figure, Manifest
from core.models.glossary import MEANINGS, plain_name, terms_in


def write_card(name: str, manifest: Manifest) -> str:
    run, card = manifest.run, manifest.recipe["card"]
    rows = ", ".join(f"{plain_name(origin)} {count:,}" for origin, count in run.rows.items())
    dropped = ", ".join(f"{count:,} ({reason})" for reason, count in run.dropped.items())
    sections = {
        "Data": [
            f"Training rows: {rows}. Dropped: {dropped or 'none'}.",
            card["credit"],
            f"![Lengths of the training rows]({LENGTH_PLOT})" * bool(run.lengths),
        ],
        "Licence": [card["licence"]],
        "Training": [
            f"```\n{run.command}\n```",
            *_training(manifest),
            card["method"],
        ],
        "Test figures": [figure_tables(manifest.figures)],
        "Typical failures": [card["failures"]],
    }
    parts = [f"# {name}", f"{manifest.model.description}. {size_of(manifest)}."]
    for title, paragraphs in sections.items():
        if written := [paragraph.strip() for paragraph in paragraphs if paragraph.strip()]:
            parts += [f"## {title}", *written]
    return "\n\n".join(parts)


def size_of(manifest: Manifest) -> str:
    return f"{manifest.parameters:,} {'n-grams' if manifest.is_counted else 'parameters'}"


def _training(manifest: Manifest) -> list[str]:
    run = manifest.run
    if manifest.is_counted:
        return [f"Counted in {60 * run.minutes:.1f} seconds on {run.hardware}."]
    epochs = "1 epoch" if len(run.history) == 1 else f"{len(run.history)} epochs"
    said = f"{epochs} in {run.minutes:.1f} minutes on {run.hardware}. "
    if run.teacher_seconds is not None:
        said += f"Its teacher took {run.teacher_seconds / 60:.0f} minutes to learn and write. "
    said += "`model.json` holds the whole recipe and the loss of each epoch."
    return [said, f"![Loss by epoch]({LOSS_PLOT})"]


def figure_tables(figures: Sequence[Figure]) -> str:
    """One Markdown table, with a row for each test set and system."""
    if not figures:
        return ""
    metrics = list(dict.fromkeys(figure.metric for figure in figures))
    cells: dict[tuple[str, str], dict[str, str]] = {}
    for figure in sorted(figures, key=lambda figure: figure.rows):
        interval = " ({:.1f} to {:.1f})".format(*figure.interval) if figure.interval else ""
        row = cells.setdefault((plain_name(figure.rows), figure.system), dict.fromkeys(metrics, ""))
        row[figure.metric] = f"{figure.value:.1f}{interval}"
    lines = [["Rows", "System", *metrics], ["---"] * (len(metrics) + 2)]
    lines += [[*labels, *row.values()] for labels, row in cells.items()]
    table = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    unit = "In percent, but for perplexity" if "perplexity" in metrics else "In percent"
    terms = "\n".join(f"- {term}: {MEANINGS[term]}" for term in terms_in(figures))
    return f"{unit}, with 95% bootstrap intervals.\n\n{table}\n\n{terms}"
