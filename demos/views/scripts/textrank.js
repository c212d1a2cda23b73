// TextRank's summary as a file, and bringing into view what a tap has asked for.
import { download } from "./save.js";

let isJumping; // to a sentence of the summary

export function onBuild({ form }) {
  form.addEventListener("click", ({ target }) => {
    isJumping = target.matches("[data-jump]");
    if (!target.matches("[data-download-summary]")) return;
    const lines = [...form.querySelectorAll(".summary p")].map((sentence) => `${sentence.textContent}\n`);
    download("seqlab-summary.txt", new Blob(lines, { type: "text/plain;charset=utf-8" }));
  });
}

export function onDrawn({ form }) {
  if (isJumping) form.querySelector("mark")?.scrollIntoView({ block: "center" });
  isJumping = false;
  if (form.elements.picked.value) form.querySelector(".side").scrollTop = 0;
}
