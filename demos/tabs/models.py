"""The Models tab: each model's card, network, loss curves and test figures."""

from core.errors import Phrase
from core.models import plots
from core.models.folder import Figure, Manifest, read_manifest
from core.models.library import DEFAULTS, SHIPPED
from demos.tabs.request import Form, Request
from demos.tabs.tab import Slots, Tab
from demos.views.render import render

THIS_MODEL = "this model"


class ModelsForm(Form):
    model: str = DEFAULTS["summarize"]


class ModelsTab(Tab[ModelsForm]):
    name, title, template, form_type = "models", Phrase("Models"), "models", ModelsForm

    def models(self, request: Request) -> list[str]:
        return list(self.host.manifests)

    def slots(self, form: ModelsForm, request: Request) -> Slots:
        folder, _ = self.host.library.folder(form.model), request.locale
        manifest = self.host.manifests.get(form.model) or read_manifest(folder)
        card = manifest.recipe["card"] | {"description": manifest.model.description}
        card |= _.card(form.model) if folder.parent == SHIPPED else {}
        values = {"name": form.model, "manifest": manifest, "card": card}
        losses = plots.loss_plot(manifest.run.history, manifest.held_out_epochs, _)
        lengths = plots.length_plot(manifest.run.lengths, _)
        tables = self._figures(form.model, manifest)
        return {
            "answer": render("results/model", _, **values, losses=losses),
            "card": render("results/card", _, **values, tables=tables, lengths=lengths),
        }

    def _figures(self, name: str, manifest: Manifest) -> dict[str, dict[str, dict[str, Figure]]]:
        """Test rows -> system -> metric. The other models of the task stand among the baselines."""
        tables: dict[str, dict[str, dict[str, Figure]]] = {}
        for figure in manifest.figures:
            tables.setdefault(figure.rows, {}).setdefault(figure.system, {})[figure.metric] = figure
        for other_name, other in self.host.manifests.items():
            is_rival = other_name != name and other.model.task == manifest.model.task
            for figure in other.figures if is_rival else ():
                if figure.system == THIS_MODEL and figure.rows in tables:
                    tables[figure.rows].setdefault(other_name, {})[figure.metric] = figure
        return tables
