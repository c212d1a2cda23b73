// The heading, the language switch and the names of the tabs.
import { Job } from "./job.js";
import { changed, keep, language, linkedTab, openTab, request, switchLanguage } from "./visit.js";

export async function mount(element, server) {
  const heading = () => server.heading(request({ values: linkedTab ? { tab: linkedTab } : {} }));

  async function show(answer) {
    if (!answer?.html) return;
    const hadFocus = element.contains(document.activeElement);
    element.innerHTML = answer.html;
    if (hadFocus) element.querySelector("button").focus();
    document.documentElement.lang = language;
    for (const [name, title] of Object.entries(answer.tabs)) {
      document.getElementById(`${name}-button`).textContent = title;
    }
  }

  element.addEventListener("click", async ({ target }) => {
    if ("share" in target.dataset) dispatchEvent(new Event("seqlab-share"));
    if (!target.dataset.language) return;
    switchLanguage(target.dataset.language);
    show(await heading());
  });
  // The device is known once the first model has answered.
  addEventListener("seqlab-answer", async () => element.querySelector("[data-loading]") && show(await heading()));

  const first = heading();
  while (!document.querySelector("[role=tab]")) await new Promise(requestAnimationFrame);
  openTab(changed.tab ?? linkedTab);
  addEventListener("click", ({ target }) => {
    const tab = target.closest("[role=tab]")?.id.replace(/-button$/, "");
    if (tab) keep({ tab });
  }, true);
  show(await first);
  // A model that is in training must reach Next word, even if the Train tab is never opened.
  if (document.getElementById("train-button")) new Job({ name: "train", server });
}

// Here and not in a style sheet, because Gradio joins the sheets and so loses their addresses.
document.fonts.add(new FontFace("Inter", `url(${new URL("../fonts/inter.woff2", import.meta.url)})`, { weight: "100 900", display: "swap" }));
