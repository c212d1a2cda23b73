"""The Python that a figure offers, on the public API."""

from collections.abc import Mapping


def keywords(options: Mapping[str, object]) -> str:
    """To follow a call's first argument."""
    return "".join(f", {name}={value!r}" for name, value in options.items())


def asking(model: str, call: str, text: str, options: Mapping[str, object]) -> str:
    """A program's first lines, which leave `model` and `result`."""
    return (
        f"import seqlab\n\nmodel = seqlab.load({model!r})\n"
        f"result = model.{call}({text!r}{keywords(options)})\n"
    )
