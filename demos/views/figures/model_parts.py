"""What a model is called, and the layers that a word passes through in it."""

from typing import NamedTuple

from core.errors import Phrase
from core.models.families import Family
from core.models.spec import EncoderDecoderSpec, ModelSpec, NetworkSpec, TransformerSpec
from demos.locales import Locale

PLAIN_NAMES = {
    **{
        f"{name}-classic": Phrase("Textbook")
        for name in ("headlines", "lyrics", "ko-en", "reviews")
    },
    **{f"{name}-ngram": Phrase("Counts") for name in ("headlines", "lyrics")},
    "reviews": Phrase("Tuned"),
    "instruments-classic": Phrase("Instruments"),
}


class Part(NamedTuple):
    label: str
    colour: str = "wash"


Stacks = dict[str, list[Part]]  # under their headings, each from its input down


def labels_of(family: Family, alike: Family, _: Locale) -> dict[str, str]:
    """A twin goes by its kind, which is what sets it apart, unless another shares that."""
    kinds = {name: kind_of(manifest.model, _) for name, manifest in alike.items()}
    telling = {n: kind for n, kind in kinds.items() if list(kinds.values()).count(kind) == 1}
    plain = {name: _(PLAIN_NAMES[name]) if name in PLAIN_NAMES else name for name in family}
    return plain | telling


def kind_of(spec: ModelSpec, _: Locale) -> str:
    network = spec.network
    if network.kind == "n-gram":
        return _("Counts")
    if network.kind == "transformer":
        return _("Transformer")
    cell = network.cell.upper()
    if network.kind == "language-model":
        return cell
    if network.attention == "none":
        return _("{cell} alone", cell=cell)
    return _("{cell} + attention", cell=cell)


def colour_of(spec: ModelSpec) -> str:
    """A language model is judged by its probabilities. Of the others, those with attention show."""
    if not spec.has_encoder:
        return "probability"
    is_plain = spec.network.kind == "encoder-decoder" and spec.network.attention == "none"
    return "neutral" if is_plain else "attention"


def stacks_of(spec: ModelSpec, _: Locale) -> Stacks:
    def alone(*parts: Part) -> Stacks:
        read, written = Part(_("The words so far"), "paper"), Part(_("The next word"), "paper")
        return {_("Layers"): [read, *parts, written]}

    network = spec.network
    if network.kind == "n-gram":
        counts = [_("Counts of {n}-grams", n=n) for n in range(network.order, 0, -1)]
        return alone(*map(Part, counts), Part(_("Their weighted sum"), "probability"))
    embedding = Part(f"{_('Embedding')} {network.embedding}")
    if network.kind == "language-model":
        layers = [Part(f"{network.cell.upper()} {units}") for units in network.layers]
        return alone(embedding, *layers, *_scorer(network, _))
    halves = _transformer(network, _) if network.kind == "transformer" else _recurrent(network, _)
    encoder, decoder = [embedding, *halves[0]], [embedding, *halves[1], *_scorer(network, _)]
    if network.pointer:
        decoder.append(Part(_("Or copy a word"), "attention"))
    return {_("Encoder"): encoder, _("Decoder"): decoder} if spec.has_encoder else alone(*decoder)


def _recurrent(network: EncoderDecoderSpec, _: Locale) -> tuple[list[Part], list[Part]]:
    cell, ways = network.cell.upper(), "2 × " * network.bidirectional
    encoder = [Part(f"{cell} {ways}{units}") for units in network.encoder]
    decoder = [Part(f"{cell} {units}") for units in network.decoder]
    if network.attention == "none":
        return [*encoder, Part(_("Hands on its last state"), "paper")], decoder
    attention = (
        _("Dot-product attention") if network.attention == "dot" else _("Additive attention")
    )
    decoder.insert(1, Part(attention, "attention"))
    return [*encoder, Part(_("Hands on every state"), "paper")], decoder


def _transformer(network: TransformerSpec, _: Locale) -> tuple[list[Part], list[Part]]:
    def blocks(count: int) -> Part:
        label = _("{count} blocks of {heads} heads", count=count, heads=network.heads)
        return Part(label, "attention")

    positions = Part(_("Plus positions"))
    encoder = [positions, blocks(network.encoder_blocks), Part(_("Hands on every state"), "paper")]
    return encoder, [positions, blocks(network.blocks)]


def _scorer(network: NetworkSpec, _: Locale) -> list[Part]:
    width = network.embedding if network.tied else network.hidden
    softmax = _("Softmax, tied") if network.tied else _("Softmax")
    return [Part(f"{_('Dense')} {width}")] * bool(width) + [Part(softmax, "probability")]
