// The heading, Course, Share, the language switch and the names of the tabs.
import { Course } from "./course.js";
import { Job } from "./job.js";
import { FONT } from "./save.js";
import { changed, keep, language, linkedTab, openTab, request, switchLanguage } from "./visit.js";

export async function mount(element, server) {
  const heading = () => server.heading(request({ values: linkedTab ? { tab: linkedTab } : {} }));
  document.fonts.add(new FontFace("Inter", `url(${FONT})`, { weight: "100 900", display: "swap" }));

  function showTab(name = changed.tab ?? linkedTab) {
    const list = element.querySelector("[data-tabs]");
    if (list && document.getElementById(`${name}-button`)) list.value = name;
  }

  async function show(answer) {
    if (!answer?.html) return;
    const hadFocus = element.contains(document.activeElement);
    element.innerHTML = answer.html;
    if (hadFocus) element.querySelector("[data-language]").focus();
    document.documentElement.lang = language;
    for (const [name, title] of Object.entries(answer.tabs)) {
      document.getElementById(`${name}-button`).textContent = title;
    }
    showTab();
  }

  element.addEventListener("change", ({ target }) => "tabs" in target.dataset && openTab(target.value));
  element.addEventListener("click", async ({ target }) => {
    const data = target.closest("button")?.dataset ?? {};
    if ("share" in data) dispatchEvent(new Event("seqlab-share"));
    if (!data.language) return;
    switchLanguage(data.language);
    show(await heading());
  });

  const first = heading();
  while (!document.querySelector("[role=tab]")) await new Promise(requestAnimationFrame);
  openTab(changed.tab ?? linkedTab);
  addEventListener("click", ({ target }) => {
    const tab = target.closest("[role=tab]")?.id.replace(/-button$/, "");
    if (!tab) return;
    keep({ tab });
    showTab(tab);
  }, true);
  new Course(element, server);
  show(await first);
  // A model that is in training must reach Next word, even if the Train tab is never opened.
  if (document.getElementById("train-button")) new Job({ name: "train", server });
}
