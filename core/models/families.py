"""Which models may be set side by side, and which of them are twins."""

from collections.abc import Mapping

from core.models.folder import THIS_MODEL, Figure, Manifest

# The models of a family are measured on the same rows. Each family climbs from its simplest.
FAMILIES = {
    "headlines": [
        f"headlines-{rung}" for rung in ("ngram", "rnn", "lstm", "gru", "transformer", "classic")
    ],
    "lyrics": ["lyrics-ngram", "lyrics-lstm", "lyrics-gru", "lyrics-classic"],
    "translators": ["ko-en-no-attention", "ko-en", "ko-en-transformer", "ko-en-classic"],
    "reviews": ["reviews-no-attention", "reviews-classic", "reviews", "instruments-classic"],
}
OTHERS = "others"

Family = dict[str, Manifest]


def families(manifests: Mapping[str, Manifest]) -> dict[str, Family]:
    """A model of one's own joins the family in which it has a twin, or else the others."""
    found = {
        family: {name: manifests[name] for name in names if name in manifests}
        for family, names in FAMILIES.items()
    }
    strangers: Family = {}
    for name, manifest in manifests.items():
        if not any(name in names for names in FAMILIES.values()):
            homes = [family for family in found.values() if twins_of(manifest, family)]
            (homes[0] if homes else strangers)[name] = manifest
    return {name: family for name, family in (found | {OTHERS: strangers}).items() if family}


def twins_of(manifest: Manifest, family: Family) -> Family:
    """Those that had the same rows and read them the same way, and so have the same vocabulary."""

    def upbringing(model: Manifest) -> object:
        target = model.model.target.model_dump(exclude={"lines_in_a_row"})
        return model.run.rows, model.model.source, target

    own = upbringing(manifest)
    return {name: other for name, other in family.items() if upbringing(other) == own}


def largest_twins(family: Family) -> Family:
    return max((twins_of(manifest, family) for manifest in family.values()), key=len)


def own_figure(manifest: Manifest, rows: str, metric: str) -> Figure | None:
    wanted = (rows, metric, THIS_MODEL)
    return next((f for f in manifest.figures if (f.rows, f.metric, f.system) == wanted), None)


def overlap(one: Figure, other: Figure) -> bool:
    """Whether their intervals meet, so that chance alone might have put them in this order."""
    (low, high), (other_low, other_high) = (f.interval or (f.value, f.value) for f in (one, other))
    return low <= other_high and other_low <= high
