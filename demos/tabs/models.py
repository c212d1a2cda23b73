"""The Models tab: each family's twins side by side, and each model's card."""

from functools import cached_property
from typing import ClassVar

from core.errors import Phrase
from core.models import glossary, plots
from core.models.families import OTHERS, Family, families, largest_twins
from core.models.folder import Figure, Manifest
from core.models.library import DEFAULTS, SHIPPED
from demos.tabs.request import Form, Request, look
from demos.tabs.tab import Slots, Tab
from demos.views.figures.model_card import model_card
from demos.views.figures.model_parts import labels_of
from demos.views.figures.twins import twins
from demos.views.render import render

Tables = dict[str, dict[str, dict[str, Figure]]]  # test rows -> system -> metric


class ModelsForm(Form):
    family: str = ""
    model: str = look("")  # whose card is shown


class ModelsTab(Tab[ModelsForm]):
    name, title, template, form_type = "models", Phrase("Models"), "models", ModelsForm
    views: ClassVar = {"twins": Phrase("Side by side"), "card": Phrase("Card")}
    family_names: ClassVar = {
        "headlines": Phrase("Headlines"),
        "lyrics": Phrase("Korean verse"),
        "translators": Phrase("Translate"),
        "reviews": Phrase("Review titles"),
        OTHERS: Phrase("Others"),
    }

    @cached_property
    def families(self) -> dict[str, Family]:
        return families(self.host.manifests)

    def models(self, request: Request) -> list[str]:
        return ["", *self.host.manifests]

    def read(self, values: dict[str, str]) -> tuple[ModelsForm, list[str]]:
        """A link that names only a model opens that model's card."""
        form, bad = super().read({"view": "card"} | values if values.get("model") else values)
        homes = [name for name, family in self.families.items() if form.model in family]
        family = next(n for n in [form.family, *homes, *self.families] if n in self.families)
        bad += ["family"] * (form.family not in ("", family))
        return form.model_copy(update={"family": family}), bad

    def slots(self, form: ModelsForm, request: Request) -> Slots:
        family, panel, _ = self.families[form.family], request.panel(form), request.locale
        alike = {} if form.family == OTHERS else largest_twins(family)
        if form.view == "twins":
            about = render("results/twins", _, twins=alike)
            return {"figure": twins(family, alike, panel, _), "about": about}
        name = next(n for n in [form.model, *DEFAULTS.values(), *family] if n in family)
        manifest = family[name]
        card = manifest.recipe["card"] | {"description": manifest.model.description}
        card |= _.card(name) if self.host.library.folder(name).parent == SHIPPED else {}
        values = {"name": name, "manifest": manifest, "card": card}
        lengths = plots.length_plot(manifest.run.lengths, _)
        return {
            "figure": model_card(name, manifest, panel, _),
            "members": render(
                "results/members", _, labels=labels_of(family, alike, _), chosen=name
            ),
            "about": render("results/model", _, **values),
            "card": render(
                "results/card",
                _,
                **values,
                tables=_tables(manifest),
                lengths=lengths,
                glossary=glossary,
            ),
        }


def _tables(manifest: Manifest) -> Tables:
    tables: Tables = {}
    for figure in manifest.figures:
        tables.setdefault(figure.rows, {}).setdefault(figure.system, {})[figure.metric] = figure
    return tables
